"""Hides the customer's name and email address in each shop.Order."""

import json
from typing import Any

PERSONAL_FIELDS = ("name", "email")


def transform(message: str) -> dict[str, Any]:
    order: dict[str, Any] = json.loads(message)
    # An unset message field is absent; an unset string is "".
    customer = order.get("customer", {})
    for field in PERSONAL_FIELDS:
        if customer.get(field):
            customer[field] = "[redacted]"
    return order
