package dev.sluice.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.cloud.bigquery.storage.v1.BigDecimalByteStringEncoder;
import com.google.cloud.bigquery.storage.v1.CivilTimeEncoder;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.TextFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares Storage Write rows and descriptors with Google's client library. */
class StorageEncodingTest {
  private static final int SAMPLES = 2000;
  private static final TableSchema TABLE =
      Schemas.parse("n NUMERIC, b BIGNUMERIC, t TIME, d DATETIME");
  private static final Descriptor ROW = Rows.storageType(TABLE);

  private final ImmutableList<Slot> slots = RowLayout.of(TABLE, column -> false).newSlots();
  private final RowWriter<byte[]> out = RowEncoding.STORAGE_WRITE.newWriter();
  private final Random random = new Random(1);

  private Object written(int index, Consumer<Slot> write) throws IOException {
    out.beginRow();
    write.accept(slots.get(index));
    return DynamicMessage.parseFrom(ROW, out.endRow()).getField(ROW.getFields().get(index));
  }

  private BigDecimal decimal(int maxBits, int scale) {
    BigInteger digits = new BigInteger(random.nextInt(maxBits + 1), random);
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
  }

  @Test
  void decimalsAreEncodedAsGoogleDoes() throws IOException {
    for (int i = 0; i < SAMPLES; i++) {
      BigDecimal numeric = decimal(126, 9);
      BigDecimal big = decimal(255, 38);
      assertThat(written(0, slot -> Values.putDecimal(slot, numeric, out)))
          .isEqualTo(BigDecimalByteStringEncoder.encodeToNumericByteString(numeric));
      assertThat(written(1, slot -> Values.putDecimal(slot, big, out)))
          .isEqualTo(BigDecimalByteStringEncoder.encodeToBigNumericByteString(big));
    }
  }

  @Test
  void unsignedIntegersAreEncodedAsGoogleDoes() throws IOException {
    for (int i = 0; i < SAMPLES; i++) {
      long bits = random.nextLong() >>> random.nextInt(64);
      assertThat(written(0, slot -> Values.putUnsigned(slot, bits, out)))
          .isEqualTo(
              BigDecimalByteStringEncoder.encodeToNumericByteString(
                  new BigDecimal(Long.toUnsignedString(bits))));
    }
  }

  @Test
  void timesArePackedAsGoogleDoes() throws IOException {
    for (int i = 0; i < SAMPLES; i++) {
      LocalDateTime time =
          LocalDateTime.ofEpochSecond(
              random.nextLong(-62_135_596_800L, 253_402_300_800L),
              random.nextInt(1_000_000) * 1000,
              ZoneOffset.UTC);
      assertThat(written(2, slot -> Values.putText(slot, time.toLocalTime().toString(), out)))
          .isEqualTo(CivilTimeEncoder.encodePacked64TimeMicrosLocalTime(time.toLocalTime()));
      assertThat(written(3, slot -> Values.putText(slot, time.toString(), out)))
          .isEqualTo(CivilTimeEncoder.encodePacked64DatetimeMicrosLocalDateTime(time));
    }
  }

  @Test
  void aFlexibleNameTravelsInGooglesOption() throws IOException {
    ExtensionRegistry options = ExtensionRegistry.newInstance();
    options.add(AnnotationsProto.columnName);
    DescriptorProto row =
        DescriptorProto.parseFrom(
            StorageDescriptor.of(Schemas.parse("größe-1 STRING")).toByteString(), options);
    assertThat(row.getField(0).getOptions().getExtension(AnnotationsProto.columnName))
        .isEqualTo("größe-1");
  }

  @Test
  void aFlexibleNamesPlaceholderAvoidsOtherColumns() {
    assertThat(Rows.storageType(Schemas.parse("a-b STRING, Flexible_Column_1 STRING")).getFields())
        .extracting(FieldDescriptor::getName)
        .containsExactly("flexible_column_1_", "Flexible_Column_1");
  }

  @Test
  void theLastOfTheMostColumnsHasItsOwnNumber() throws IOException {
    TableSchema wide =
        new TableSchema(
            IntStream.range(0, TableSchema.MAX_COLUMNS)
                .mapToObj(i -> Column.of("c" + i, ColumnType.INTEGER))
                .toList());
    out.beginRow();
    Values.putInteger(Iterables.getLast(RowLayout.of(wide, column -> false).newSlots()), 7, out);
    assertThat(
            TextFormat.printer()
                .printToString(DynamicMessage.parseFrom(Rows.storageType(wide), out.endRow())))
        .isEqualTo("c9999: 7\n");
  }
}
