package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.sluice.io.WriteMethod;
import dev.sluice.proto.ProtoSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A small message type for tests of whole jobs, with the flags that name it. */
public final class Events {
  public static final String SOURCE =
      """
      syntax = "proto3";
      package test;
      import "google/protobuf/timestamp.proto";
      message Event {
        int64 id = 1;
        string note = 2;
        google.protobuf.Timestamp at = 3;
        bytes blob = 4;
        optional uint64 serial = 5;
        repeated Part parts = 6;
        map<string, float> scores = 7;
      }
      message Part { string f = 1; repeated double sizes = 2; }
      """;

  public static final String TOPIC = "projects/my-project/topics/events";
  public static final String SUBSCRIPTION = "projects/my-project/subscriptions/events";
  public static final String DEAD_TOPIC = "projects/my-project/topics/dead";
  public static final String TABLE = "my-project:data.events";

  /** Claims five bytes for a string, and has one. */
  public static byte[] truncated() {
    return new byte[] {0x12, 0x05, 'a'};
  }

  private static final Descriptor TYPE =
      ProtoSchema.load(
              "/event.proto", SOURCE.getBytes(UTF_8), path -> Optional.empty(), "test.Event")
          .message();

  private Events() {}

  /** Encodes an event from protobuf's text format. */
  public static byte[] event(String text) {
    DynamicMessage.Builder builder = DynamicMessage.newBuilder(TYPE);
    try {
      TextFormat.merge(text, builder);
    } catch (TextFormat.ParseException e) {
      throw new AssertionError(text, e);
    }
    return builder.build().toByteArray();
  }

  /** An event followed by field 99, which the schema lacks. */
  public static byte[] withUnknownField(String text) {
    return com.google.common.primitives.Bytes.concat(
        event(text), new byte[] {(byte) 0x98, 0x06, 0x01});
  }

  public static Path write(Path folder, String name, String content) {
    try {
      return Files.writeString(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<String> schemaFlags(Path folder) {
    return List.of(
        "--protoSchemaPath=" + write(folder, "event.proto", SOURCE),
        "--fullMessageName=test.Event");
  }

  public static List<String> jobFlags(Path folder) {
    return Stream.concat(
            schemaFlags(folder).stream(),
            Stream.of(
                "--inputSubscription=" + SUBSCRIPTION,
                "--outputTopic=" + DEAD_TOPIC,
                "--outputTableSpec=" + TABLE))
        .toList();
  }

  /** Flags for a UDF with this body, which has the message as the dict {@code row}. */
  public static List<String> udfFlags(Path folder, String body) {
    Path file =
        write(
            folder,
            "udf.py",
            "import json\ndef process(text):\n" + ("row = json.loads(text)\n" + body).indent(4));
    return List.of(
        "--pythonExternalTextTransformGcsPath=" + file,
        "--pythonExternalTextTransformFunctionName=process");
  }

  public static List<String> methodFlags(WriteMethod method) {
    return switch (method) {
      case STREAMING_INSERTS -> List.of();
      case AT_LEAST_ONCE ->
          List.of("--useStorageWriteApi=true", "--useStorageWriteApiAtLeastOnce=true");
      case EXACTLY_ONCE ->
          List.of("--useStorageWriteApi=true", "--storageWriteApiTriggeringFrequencySec=1");
    };
  }
}
