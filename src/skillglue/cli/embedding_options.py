"""The options that add a sentence model to the words."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from click import option

from skillglue.cli.output import warn, working

_recommended = option(
    "--embeddings", is_flag=True, help="Also use a sentence model, which is downloaded once."
)
_named = option(
    "--embedding-model", metavar="NAME_OR_FOLDER", help="Use this model, not the recommended one."
)


def embeddings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command both options, as its parameter `embeddings`: a SentenceModel, or None."""

    @wraps(command)
    def with_model(*arguments: Any, embeddings: bool, embedding_model: str | None, **values: Any) -> None:
        model = None
        if embeddings or embedding_model:
            from skillglue.suggest import RECOMMENDED_MODEL, SentenceModel

            with working("Opening the sentence model"):
                model = SentenceModel(embedding_model or RECOMMENDED_MODEL, notice=lambda text: warn([text]))
        command(*arguments, embeddings=model, **values)

    return _recommended(_named(with_model))
