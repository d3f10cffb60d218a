package dev.sluice.job;

import com.google.common.collect.ImmutableList;
import java.util.List;

/** How the console's form shows and checks each parameter: all that its option cannot say. */
final class ParameterForm {
  /**
   * @param pattern POSIX egrep, for the whole value
   * @param choices the values of an ENUM
   */
  record Kind(String paramType, String pattern, List<String> choices) {}

  /**
   * @param parent shows the field only when that parameter has a value, or else is ""
   * @param trigger the parent's value that does so, or "" for any
   */
  record Field(
      String name, String label, Kind kind, boolean required, String parent, String trigger) {
    Field under(String parent, String trigger) {
      return new Field(name, label, kind, required, parent, trigger);
    }
  }

  record Group(String name, List<Field> fields) {}

  private static final String COLUMN_NAME = "[^,]+";
  private static final String UDF_FILE = "pythonExternalTextTransformGcsPath";
  private static final String STORAGE_WRITE = "useStorageWriteApi";

  private static final Kind FILE = kind("GCS_READ_FILE", "gs://.+");
  private static final Kind FOLDER = kind("GCS_WRITE_FOLDER", "gs://.+");
  private static final Kind TOPIC = kind("PUBSUB_TOPIC", "projects/[^/]+/topics/[^/]+");
  private static final Kind SUBSCRIPTION =
      kind("PUBSUB_SUBSCRIPTION", "projects/[^/]+/subscriptions/[^/]+");
  private static final Kind TABLE = kind("BIGQUERY_TABLE", ".+[:.].+[.].+");
  private static final Kind BOOLEAN = kind("BOOLEAN", "true|false");
  private static final Kind NUMBER = kind("NUMBER", "[0-9]+");
  private static final Kind COLUMN = text(COLUMN_NAME);
  private static final Kind COLUMNS = list(COLUMN_NAME);

  /** A row whose option is not declared is left out. */
  static final ImmutableList<Group> GROUPS =
      ImmutableList.of(
          group(
              "Source",
              required("inputSubscription", "Pub/Sub subscription", SUBSCRIPTION),
              // Either name is enough, so the form can require neither.
              optional("protoSchemaPath", "Protobuf schema file", FILE),
              optional("schemaPath", "Protobuf schema file, by its other name", FILE),
              required("fullMessageName", "Message type", text("[A-Za-z0-9_.]+"))),
          group(
              "Target",
              required("outputTableSpec", "BigQuery table", TABLE),
              optional("bigQueryTableSchemaPath", "Table schema file", FILE),
              optional(
                  "createDisposition",
                  "Create disposition",
                  oneOf("CREATE_IF_NEEDED", "CREATE_NEVER")),
              optional(
                  "writeDisposition",
                  "Write disposition",
                  oneOf("WRITE_APPEND", "WRITE_EMPTY", "WRITE_TRUNCATE")),
              optional("confirmTruncate", "Delete the table's rows", BOOLEAN)
                  .under("writeDisposition", "WRITE_TRUNCATE"),
              optional("partitionField", "Partition column", COLUMN),
              optional("partitionType", "Partition size", oneOf("HOUR", "DAY", "MONTH", "YEAR")),
              optional("partitionExpirationDays", "Days to keep a partition", NUMBER),
              optional("clusteringFields", "Clustering columns", COLUMNS)),
          group(
              "Columns",
              optional("preserveProtoFieldNames", "Keep proto field names", BOOLEAN),
              optional(
                  "epochFields",
                  "Integer fields that are times",
                  list("[^,:]+: *(seconds|millis|micros|nanos) *")),
              optional("metadataColumns", "Add Pub/Sub metadata columns", BOOLEAN),
              optional("ignoreUnknownValues", "Drop values that have no column", BOOLEAN),
              optional(
                  "unknownFields",
                  "Fields that the schema lacks",
                  oneOf("copy", "reject", "ignore"))),
          group(
              "Write method",
              optional(STORAGE_WRITE, "Use the Storage Write API", BOOLEAN),
              optional("useStorageWriteApiAtLeastOnce", "Write at least once", BOOLEAN)
                  .under(STORAGE_WRITE, "true"),
              optional("storageWriteApiTriggeringFrequencySec", "Seconds between commits", NUMBER)
                  .under(STORAGE_WRITE, "true"),
              optional("numStorageWriteApiStreams", "Number of write streams", NUMBER)
                  .under(STORAGE_WRITE, "true")),
          group(
              "Upserts",
              optional("primaryKey", "Primary key columns", COLUMNS),
              optional("sequenceField", "Column that orders changes", COLUMN)
                  .under("primaryKey", ""),
              optional("deleteField", "Column that marks a deletion", COLUMN)
                  .under("primaryKey", "")),
          group(
              "Python UDF",
              optional(UDF_FILE, "Python file", FILE),
              optional(
                      "pythonExternalTextTransformFunctionName",
                      "Function name",
                      text("[A-Za-z0-9_]+"))
                  .under(UDF_FILE, ""),
              optional("udfRequirements", "Requirements file", FILE).under(UDF_FILE, ""),
              optional("udfTimeoutSec", "Seconds allowed for a message", NUMBER)
                  .under(UDF_FILE, ""),
              optional(
                      "udfReloadIntervalMinutes",
                      "Minutes between reloads of the file",
                      kind("NUMBER", "[0-9]+([.][0-9]+)?"))
                  .under(UDF_FILE, ""),
              optional(
                      "udfTransport",
                      "How messages reach Python",
                      oneOf("auto", "subprocess", "cross_language"))
                  .under(UDF_FILE, ""),
              optional("udfOutputTopic", "Topic for the function's failures", TOPIC)
                  .under(UDF_FILE, "")),
          group(
              "Dead letters",
              required("outputTopic", "Dead-letter topic", TOPIC),
              optional("deadLetterPayload", "Data of a dead letter", oneOf("original", "json")),
              optional("deadLetterPath", "Folder for large dead letters", FOLDER)));

  private ParameterForm() {}

  private static Group group(String name, Field... fields) {
    return new Group(name, List.of(fields));
  }

  private static Field required(String name, String label, Kind kind) {
    return new Field(name, label, kind, true, "", "");
  }

  private static Field optional(String name, String label, Kind kind) {
    return new Field(name, label, kind, false, "", "");
  }

  private static Kind kind(String paramType, String pattern) {
    return new Kind(paramType, pattern, List.of());
  }

  private static Kind text(String pattern) {
    return kind("TEXT", pattern);
  }

  private static Kind list(String item) {
    return text(item + "(," + item + ")*");
  }

  private static Kind oneOf(String... choices) {
    return new Kind("ENUM", String.join("|", choices), List.of(choices));
  }
}
