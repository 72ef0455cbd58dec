"""A sentence model, run by ONNX Runtime, whose vectors are kept on disk by text and model."""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from skillglue.model import InputError
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.suggest.cache import Cache, cache_folder, digest

RECOMMENDED_MODEL = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 256
_BATCH = 16
_MANY = 2_000  # so many texts at once take long enough to be announced


def _print_notice(text: str) -> None:
    print(text, file=sys.stderr)


class SentenceModel:
    """`name` is a folder, or a model on the Hugging Face hub, which is downloaded once after a `notice`."""

    def __init__(
        self,
        name: str | os.PathLike[str] = RECOMMENDED_MODEL,
        *,
        cache: str | os.PathLike[str] | None = None,
        notice: Callable[[str], None] = _print_notice,
    ) -> None:
        if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
            raise InputError(
                'embeddings need an extra. In the checkout of skillglue, run: pip install ".[embeddings]"'
            )
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation

        self.name = os.fspath(name)
        self._notice = notice
        self.computed = 0  # how many texts were not in the cache
        folder, network = _find_model(self.name, notice)
        vocabulary = folder / "tokenizer.json"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or 0)
        try:
            self._session = onnxruntime.InferenceSession(str(network), options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
            tokenizer.padding = Padding(pad_id=tokenizer.padding.pad_id if tokenizer.padding else 0)
            self._tokenizer = tokenizer.compile()
            self._first_token = _pools_first_token(folder)
            # A model that was converted whole has its own pooling, and no file that describes it.
            outputs = [output.name for output in self._session.get_outputs()]
            self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
            self.size = self._run(["size"]).shape[1]
        except Exception as error:  # both libraries raise classes with no closer common root
            raise InputError(f"“{self.name}” cannot be run as a sentence model: {error}") from error
        identity = hashlib.sha256(
            vocabulary.read_bytes() + bytes([self._first_token]) + self._output.encode()
        )
        with network.open("rb") as file:
            identity.update(hashlib.file_digest(file, "sha256").digest())
        self.cache = Cache(Path(cache or cache_folder()), "vectors", identity.hexdigest()[:16])

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text."""
        keys = list(map(digest, texts))
        vectors = self.cache.read(keys)
        missing = [(key, text) for key, text in zip(keys, texts, strict=True) if key not in vectors]
        waiting = dict(sorted(missing, key=lambda job: len(job[1])))  # like lengths need little padding
        if len(waiting) > _MANY:
            self._notice(f"Embedding {len(waiting):,} texts. They are kept for the next run.")
        vectors |= self.cache.fill(waiting, self._compute)
        self.computed += len(waiting)
        stored = np.frombuffer(b"".join([vectors[key] for key in keys]), np.float16)
        return stored.reshape(len(keys), self.size).astype(np.float32)

    def _compute(self, texts: Sequence[str]) -> Iterator[bytes]:
        for start in range(0, len(texts), _BATCH):
            stop_if_cancelled()
            for vector in self._run(texts[start : start + _BATCH]).astype(np.float16):
                yield vector.tobytes()

    def _run(self, texts: Sequence[str]) -> NDArray[np.float32]:
        encodings = self._tokenizer.encode_batch([text.encode(errors="replace").decode() for text in texts])
        ids = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        (output,) = self._session.run(
            [self._output], {i.name: inputs[i.name] for i in self._session.get_inputs()}
        )
        if output.ndim == 3:
            output = output[:, 0] if self._first_token else (output * mask[:, :, None]).sum(axis=1)
        return np.asarray(output / np.linalg.norm(output, axis=1, keepdims=True), np.float32)


Embeddings = bool | str | os.PathLike[str] | SentenceModel


def open_model(embeddings: Embeddings) -> SentenceModel | None:
    """False means words alone, and True the recommended model."""
    if isinstance(embeddings, SentenceModel):
        return embeddings
    if not embeddings:
        return None
    return SentenceModel(RECOMMENDED_MODEL if embeddings is True else embeddings)


def _network_in(folder: Path) -> Path | None:
    """None unless the tokenizer is there too."""
    found = (path for path in (folder / "onnx/model.onnx", folder / "model.onnx") if path.is_file())
    return next(found, None) if (folder / "tokenizer.json").is_file() else None


def _pools_first_token(folder: Path) -> bool:
    pooling = folder / "1_Pooling/config.json"
    return pooling.is_file() and bool(json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))


def _find_model(name: str, notice: Callable[[str], None]) -> tuple[Path, Path]:
    folder = Path(name) if os.path.exists(name) else _hub_folder(name, notice)
    if not (network := _network_in(folder)):
        raise InputError(
            f"“{name}” is no sentence model for ONNX Runtime: it needs tokenizer.json and model.onnx. "
            f'Convert it with: optimum-cli export onnx --model "{name}" FOLDER'
        )
    return folder, network


def _hub_folder(name: str, notice: Callable[[str], None]) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        kept = try_to_load_from_cache(name, "tokenizer.json")
    except HFValidationError:
        raise InputError(f"there is no folder “{name}”. Name a model's folder, or a hub model.") from None
    if isinstance(kept, str) and _network_in(Path(kept).parent):
        return Path(kept).parent
    notice(f"Downloading the model {name} from the Hugging Face hub, once. None of your text is sent.")
    files = ["tokenizer.json", "onnx/model.onnx", "onnx/model.onnx_data", "model.onnx", "1_Pooling/*"]
    try:
        return Path(snapshot_download(name, allow_patterns=files))
    except Exception as error:  # the client passes on its HTTP library's errors, as well as its own
        raise InputError(
            f"“{name}” is no folder, and could not be downloaded ({type(error).__name__}). Check the name, "
            f'or fetch it elsewhere with: hf download "{name}" --local-dir FOLDER, and name that folder.'
        ) from error
