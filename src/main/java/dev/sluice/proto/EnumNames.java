package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The names of an enum's numbers, ready to copy. */
final class EnumNames {
  private static final int MAX_DENSE_NUMBER = 1023;

  private final EnumDescriptor type;
  private final byte[] @Nullable [] dense;
  private final boolean nullValue;

  EnumNames(EnumDescriptor type) {
    this.type = type;
    this.nullValue = type.getFullName().equals("google.protobuf.NullValue");
    int size =
        1
            + type.getValues().stream()
                .mapToInt(EnumValueDescriptor::getNumber)
                .filter(number -> number <= MAX_DENSE_NUMBER)
                .max()
                .orElse(0);
    this.dense = IntStream.range(0, size).mapToObj(this::lookUp).toArray(byte[][]::new);
  }

  /** The name in ASCII, or null for a number that the enum lacks. Callers must not change it. */
  byte @Nullable [] name(int number) {
    return number >= 0 && number < dense.length ? dense[number] : lookUp(number);
  }

  private byte @Nullable [] lookUp(int number) {
    EnumValueDescriptor value = type.findValueByNumber(number);
    return value == null ? null : value.getName().getBytes(UTF_8);
  }

  @Nullable Integer number(String name) {
    EnumValueDescriptor value = type.findValueByName(name);
    return value == null ? null : value.getNumber();
  }

  /** Whether this is {@code google.protobuf.NullValue}, whose JSON is null. */
  boolean isNullValue() {
    return nullValue;
  }
}
