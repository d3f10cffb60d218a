"""Beam's Python expansion service, on loopback.

Beam's own main listens on every address, and the service runs whatever Python it is sent.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from apache_beam.internal import pickler
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability.api import beam_artifact_api_pb2_grpc, beam_expansion_api_pb2_grpc
from apache_beam.runners.portability import artifact_service, expansion_service
from apache_beam.transforms.fully_qualified_named_transform import FullyQualifiedNamedTransform


def serve(port: int) -> None:
    """Serves until stdin ends, which it does when the launcher exits."""
    options = PipelineOptions(
        ["--experiments=beam_fn_api", "--sdk_location=container", "--pickle_library=cloudpickle"]
    )
    pickler.set_library("cloudpickle")
    server = grpc.server(ThreadPoolExecutor())
    beam_expansion_api_pb2_grpc.add_ExpansionServiceServicer_to_server(
        expansion_service.ExpansionServiceServicer(options), server
    )
    files = artifact_service.BeamFilesystemHandler(None).file_reader
    beam_artifact_api_pb2_grpc.add_ArtifactRetrievalServiceServicer_to_server(
        artifact_service.ArtifactRetrievalService(files), server
    )
    server.add_insecure_port(f"127.0.0.1:{port}")
    with FullyQualifiedNamedTransform.with_filter("*"):
        server.start()
        sys.stdin.read()
    os._exit(0)
