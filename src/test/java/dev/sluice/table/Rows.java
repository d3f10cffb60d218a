package dev.sluice.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** Looks into encoded rows. */
public final class Rows {
  private static final JsonFactory JSON = new JsonFactory();

  private Rows() {}

  /** The row as commands print it, with defaults filled in. */
  public static String toJson(RowLayout layout, RowEncoding encoding, byte[] row) {
    Object[] values = encoding.newReader(layout).apply(row);
    new ColumnDefaults(layout).fill(values);
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      OutputJson.writeRow(layout.schema().columns(), values, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** The message type that the Storage Write API would read rows with. */
  public static Descriptor storageType(TableSchema schema) {
    FileDescriptorProto file =
        FileDescriptorProto.newBuilder().addMessageType(StorageDescriptor.of(schema)).build();
    try {
      return FileDescriptor.buildFrom(file, new FileDescriptor[0]).getMessageTypes().get(0);
    } catch (DescriptorValidationException e) {
      throw new AssertionError(e);
    }
  }
}
