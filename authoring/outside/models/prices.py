"""What a model's response cost."""

from functools import lru_cache
from typing import TYPE_CHECKING

from authoring.settings import ModelSettings

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation
    from pydantic_ai.messages import ModelResponse

USUAL_SEARCH_FEE = 0.01
"""US dollars for one of a provider's searches, where the price list has no fee for the model."""


def cost_of(model: ModelSettings, response: "ModelResponse") -> float | None:
    """Return the US dollars for tokens and searches, or None if a price or a count is unknown."""
    usage = response.usage
    if usage.unmeasured_requests:
        return None
    listed = _listed_price(response)
    if model.input_price is None or model.output_price is None:
        return float(listed.total_price) if listed else None
    tokens = usage.input_tokens * model.input_price + usage.output_tokens * model.output_price
    per_thousand = getattr(listed and listed.model_price, "web_searches_kcount", None)
    search_fee = float(per_thousand) / 1000 if per_thousand else USUAL_SEARCH_FEE
    searches: int = getattr(usage, "web_searches", 0) or 0
    return tokens / 1_000_000 + searches * search_fee


@lru_cache(maxsize=1024)
def cost_of_tokens(model: ModelSettings, read: int, written: int) -> float | None:
    """Return the US dollars that a call of this size would cost, or None if that is unknown."""
    if model.input_price is not None and model.output_price is not None:
        return (read * model.input_price + written * model.output_price) / 1_000_000
    if model.base_url:
        return None
    from genai_prices import Usage, calc_price

    usage, name = Usage(input_tokens=read, output_tokens=written), model.model.partition(":")[2]
    try:
        return float(calc_price(usage, name, provider_id=model.service).total_price)
    except (LookupError, ValueError):
        return None


def _listed_price(response: "ModelResponse") -> "PriceCalculation | None":
    """Price the response by the list that comes with pydantic-ai, if the model is on it."""
    try:
        return response.cost()
    except (LookupError, ValueError):
        return None
