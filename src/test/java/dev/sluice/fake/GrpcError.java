package dev.sluice.fake;

import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.Any;
import com.google.rpc.Status;
import io.grpc.Status.Code;

/** A refusal by the Storage Write API, with the details that Google's client reads. */
final class GrpcError extends RuntimeException {
  final Status status;

  GrpcError(Code code, String message) {
    super(message);
    status = Status.newBuilder().setCode(code.value()).setMessage(message).build();
  }

  GrpcError(Code code, StorageErrorCode detail, String entity, String message) {
    super(message);
    StorageError error =
        StorageError.newBuilder()
            .setCode(detail)
            .setEntity(entity)
            .setErrorMessage(message)
            .build();
    status =
        Status.newBuilder()
            .setCode(code.value())
            .setMessage(message + " Entity: " + entity)
            .addDetails(Any.pack(error))
            .build();
  }

  static GrpcError invalid(String message) {
    return new GrpcError(Code.INVALID_ARGUMENT, message);
  }

  static void require(boolean condition, String message) {
    if (!condition) {
      throw invalid(message);
    }
  }
}
