import pytest

from skillglue.formats import markup
from skillglue.formats.document import Document
from skillglue.model import InputError


@pytest.mark.parametrize(
    "declaration", ['[<!ENTITY % outer SYSTEM "{}"> %outer;]', 'SYSTEM "{}"'], ids=["parameter", "subset"]
)
def test_entities_read_no_local_file(tmp_path, declaration):
    (local := tmp_path / "local.dtd").write_text('<!ENTITY leak "private">')
    document = Document("a.xml", f"<!DOCTYPE a {declaration.format(local.as_uri())}><a>&leak;</a>".encode())
    with pytest.raises(InputError, match="never read"):
        markup.parse_xml(document)
    for root in markup.opening_elements(document):
        assert "private" not in "".join(root.itertext())
        dtd = root.getroottree().docinfo.internalDTD
        assert "leak" not in [entity.name for entity in dtd.iterentities()]
