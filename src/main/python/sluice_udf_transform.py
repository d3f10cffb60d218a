"""The Beam transform that puts the host module's `Responder` on a runner's Python workers.

Beam's expansion service runs this text, takes the last definition as the transform, and pickles
the classes by value. So the workers need nothing installed, and the host module comes as text too.
"""

import importlib
import types
from collections.abc import Iterator
from typing import Any

# Untyped, so that this file checks the same with and without Beam installed.
beam: Any = importlib.import_module("apache_beam")


class CallUdfFn(beam.DoFn):  # type: ignore[misc]
    def __init__(self, host_source: str) -> None:
        self._host_source = host_source
        self._responder: Any = None

    def setup(self) -> None:
        host = types.ModuleType("sluice_udf_host")
        vars(host).update(SLUICE_UDF_HOST=self._host_source)
        exec(compile(self._host_source, "sluice_udf_host.py", "exec"), vars(host))
        self._responder = host.Responder()

    def process(self, request: bytes) -> Iterator[bytes]:
        yield from self._responder.answer(request)

    def teardown(self) -> None:
        if self._responder:
            self._responder.close()


class CallUdf(beam.PTransform):  # type: ignore[misc]
    def __init__(self, host_source: str) -> None:
        super().__init__()
        self._host_source = host_source

    def expand(self, requests: beam.PCollection) -> beam.PCollection:
        return requests | "Call" >> beam.ParDo(CallUdfFn(self._host_source))
