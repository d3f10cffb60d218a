package dev.sluice.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Makes plausible messages, the same on every run. A field's type and the last word of its name
 * choose its values. Lengths, counts and presence vary, as they do in a real stream.
 */
final class SampleMessages {
  private static final long START_EPOCH_MILLIS = 1_750_000_000_000L;
  private static final int MILLIS_PER_DAY = 86_400_000;
  private static final int MAX_ELEMENTS = 7;
  private static final double UNSET_SHARE = 0.05;
  private static final double OPTIONAL_UNSET_SHARE = 0.5;

  private static final ImmutableList<String> WORDS =
      ImmutableList.copyOf(
          ("red linen shirt garden lamp steel kettle summer sale wool blanket oak table kids"
                  + " running shoes wireless speaker ceramic mug travel backpack outdoor gift"
                  + " leather wallet organic coffee desk chair winter jacket premium café größe")
              .split(" "));
  private static final ImmutableList<String> COUNTRIES =
      ImmutableList.of("US", "DE", "GB", "FR", "JP", "BR", "IN", "CA");

  private final Random random = new Random(1);

  Message next(Descriptor type) {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    for (FieldDescriptor field : type.getFields()) {
      boolean optional = field.toProto().getProto3Optional();
      if (field.isRepeated()) {
        for (int left = random.nextInt(1, MAX_ELEMENTS + 1); left > 0; left--) {
          message.addRepeatedField(field, value(field));
        }
      } else if (random.nextDouble() >= (optional ? OPTIONAL_UNSET_SHARE : UNSET_SHARE)) {
        message.setField(field, value(field));
      }
    }
    return message.build();
  }

  private Object value(FieldDescriptor field) {
    String lastWord = field.getName().substring(field.getName().lastIndexOf('_') + 1);
    return switch (field.getJavaType()) {
      case INT -> (int) integer(lastWord);
      case LONG -> integer(lastWord);
      case FLOAT -> (float) fraction(lastWord);
      case DOUBLE -> fraction(lastWord);
      case BOOLEAN -> random.nextBoolean();
      case STRING -> text(lastWord);
      case BYTE_STRING -> ByteString.copyFrom(bytes(16));
      case ENUM -> oneOf(field.getEnumType().getValues());
      case MESSAGE -> message(field.getMessageType());
    };
  }

  private Message message(Descriptor type) {
    return type.getFullName().equals(Timestamp.getDescriptor().getFullName())
        ? Timestamps.fromMillis(START_EPOCH_MILLIS + random.nextInt(MILLIS_PER_DAY))
        : next(type);
  }

  private long integer(String lastWord) {
    return switch (lastWord) {
      case "id" -> random.nextLong(10_000_000_000L);
      case "millis" -> (long) (400 * random.nextExponential());
      default -> 1 + (long) (3 * random.nextExponential());
    };
  }

  private double fraction(String lastWord) {
    return switch (lastWord) {
      case "amount" -> random.nextInt(50_000) / 100.0;
      case "rate" -> random.nextInt(1000) / 1000.0;
      case "latitude", "longitude" -> random.nextInt(-90_000_000, 90_000_000) / 1e6;
      default -> random.nextDouble();
    };
  }

  private String text(String lastWord) {
    return switch (lastWord) {
      case "id" -> HexFormat.of().formatHex(bytes(8));
      case "code" -> oneOf(COUNTRIES);
      case "path" -> "/" + words(2, 4, "/") + "/" + random.nextInt(100_000);
      case "email" -> words(1, 2, ".") + "@example.com";
      case "name" -> words(2, 4, " ");
      case "note" -> words(4, 12, " ");
      default -> oneOf(WORDS);
    };
  }

  private String words(int least, int most, String separator) {
    return Stream.generate(() -> oneOf(WORDS))
        .limit(random.nextInt(least, most + 1))
        .collect(joining(separator));
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
