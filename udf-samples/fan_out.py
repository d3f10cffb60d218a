"""Turns each shop.Order into one row per item. The table needs a column for each key."""

import json
from collections.abc import Iterator
from typing import Any


def transform(message: str) -> Iterator[dict[str, Any]]:
    order = json.loads(message)
    for item in order["items"]:
        yield {
            "orderId": order["orderId"],
            "placedAt": order.get("placedAt"),
            "sku": item["sku"],
            "quantity": item["quantity"],
            "unitPriceCents": item["unitPriceCents"],
        }
