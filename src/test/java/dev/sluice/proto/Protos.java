package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TypeRegistry;
import com.google.protobuf.UnknownFieldSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compiles the schemas of tests. The message is always {@code t.M}. */
final class Protos {
  private static final String IMPORTS =
      Stream.concat(
              Stream.of("any", "duration", "empty", "field_mask", "struct", "timestamp", "wrappers")
                  .map(name -> "protobuf/" + name),
              Stream.of("date", "decimal", "latlng", "timeofday").map(name -> "type/" + name))
          .map(name -> "import \"google/" + name + ".proto\";")
          .collect(joining());
  private static final Map<String, ProtoSchema> COMPILED =
      CacheBuilder.newBuilder().maximumSize(100).<String, ProtoSchema>build().asMap();

  private Protos() {}

  /** {@code syntax} is proto2, proto3 or an edition's year. */
  private static ProtoSchema compile(String syntax, String definitions) {
    String source =
        "%s = \"%s\"; package t; %s\n%s"
            .formatted(
                syntax.startsWith("proto") ? "syntax" : "edition",
                syntax,
                definitions.contains("google.") ? IMPORTS : "",
                definitions);
    return ProtoSchema.load("/t.proto", source.getBytes(UTF_8), path -> Optional.empty(), "t.M");
  }

  static ProtoSchema cached(String syntax, String definitions) {
    return COMPILED.computeIfAbsent(syntax + definitions, key -> compile(syntax, definitions));
  }

  static ExtensionRegistry extensions(ProtoSchema schema) {
    ExtensionRegistry registry = ExtensionRegistry.newInstance();
    for (FieldDescriptor extension : schema.message().getFile().getExtensions()) {
      if (extension.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
        registry.add(extension, DynamicMessage.getDefaultInstance(extension.getMessageType()));
      } else {
        registry.add(extension);
      }
    }
    return registry;
  }

  /** The declared fields, then the extensions in the type's own file. */
  static List<FieldDescriptor> fields(Descriptor type) {
    return Stream.concat(
            type.getFields().stream(),
            type.getFile().getExtensions().stream()
                .filter(extension -> extension.getContainingType().equals(type)))
        .toList();
  }

  /** Encodes a message given in the text format. */
  static byte[] encode(ProtoSchema schema, String text) {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(schema.message());
    try {
      TextFormat.Parser.newBuilder()
          .setTypeRegistry(TypeRegistry.newBuilder().add(schema.message()).build())
          .build()
          .merge(text, extensions(schema), message);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(e);
    }
    return message.buildPartial().toByteArray();
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  /** A length-delimited field. */
  static byte[] delimited(int number, byte[] content) {
    return UnknownFieldSet.newBuilder()
        .mergeLengthDelimitedField(number, ByteString.copyFrom(content))
        .build()
        .toByteArray();
  }
}
