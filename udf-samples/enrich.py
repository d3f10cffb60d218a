"""Adds `totalCents` and `itemCount` to each shop.Order. The table needs a column for each."""

import json
from typing import Any


def transform(message: str) -> dict[str, Any]:
    order: dict[str, Any] = json.loads(message)
    items = order["items"]
    for item in items:
        if item["quantity"] < 0:
            # The message becomes a dead letter with this text, and the job goes on.
            raise ValueError(f"{item['sku']} has a negative quantity: {item['quantity']}")
    # 64-bit integers, such as the price, arrive as strings.
    order["totalCents"] = sum(item["quantity"] * int(item["unitPriceCents"]) for item in items)
    order["itemCount"] = sum(item["quantity"] for item in items)
    return order
