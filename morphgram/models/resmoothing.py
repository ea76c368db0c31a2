"""A fitted model under other settings, with no need to count again."""

from typing import Any, TypeVar

from morphgram.models.base import Model

Fitted = TypeVar("Fitted", bound=Model)


def with_settings(model: Fitted, settings: dict[str, Any]) -> Fitted:
    """Shares what `model` learned, so only settings that play no part in learning may differ."""
    twin = type(model)(**settings)
    vars(twin).update({n: v for n, v in vars(model).items() if n[-1] == "_" and n[0] != "_"})
    return twin
