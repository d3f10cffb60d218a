"""Keeps the shop.Order messages that are paid."""

from __future__ import annotations

import json


def transform(message: str) -> str | None:
    # None writes no row, and counts the message as filtered.
    return message if json.loads(message)["status"] == "PAID" else None
