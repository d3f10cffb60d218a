"""Beam's Python expansion service, on loopback.

Beam's own main listens on every address, and the service runs whatever Python it is sent.
"""

import importlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType


def _beam(module: str) -> ModuleType:
    """Untyped, so that this file checks the same with and without Beam installed."""
    return importlib.import_module(f"apache_beam.{module}")


def serve(port: int) -> None:
    """Serves until stdin ends, which it does when the launcher exits."""
    options = _beam("options.pipeline_options").PipelineOptions(
        ["--experiments=beam_fn_api", "--sdk_location=container", "--pickle_library=cloudpickle"]
    )
    _beam("internal.pickler").set_library("cloudpickle")
    server = importlib.import_module("grpc").server(ThreadPoolExecutor())
    _beam("portability.api.beam_expansion_api_pb2_grpc").add_ExpansionServiceServicer_to_server(
        _beam("runners.portability.expansion_service").ExpansionServiceServicer(options), server
    )
    artifacts = _beam("runners.portability.artifact_service")
    artifact_api = _beam("portability.api.beam_artifact_api_pb2_grpc")
    artifact_api.add_ArtifactRetrievalServiceServicer_to_server(
        artifacts.ArtifactRetrievalService(artifacts.BeamFilesystemHandler(None).file_reader),
        server,
    )
    server.add_insecure_port(f"127.0.0.1:{port}")
    named = _beam("transforms.fully_qualified_named_transform").FullyQualifiedNamedTransform
    with named.with_filter("*"):
        server.start()
        sys.stdin.read()
    os._exit(0)
