package dev.sluice.job;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.IngestParameters;
import dev.sluice.job.ParameterForm.Field;
import dev.sluice.job.ParameterForm.Group;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes metadata.json and docs/parameters.md from the options and {@link ParameterForm}. */
final class ParameterFiles {
  static final String REWRITE_COMMAND = "mvn test -Dtest=ParameterFilesTest -Drewrite";
  static final CommandSpec OPTIONS = CommandSpec.forAnnotatedObject(new IngestParameters());

  private static final String INTRODUCTION =
      """
      # Parameters

      These are the ingest job's parameters. `sluice ingest` takes each as `--name=value`, and the Flex
      Template as `name=value`. In the template a file must be a `gs://` path, and an empty value counts
      as not given. One of `protoSchemaPath` and `schemaPath` is required.

      `sluice ingest --help` also lists the flags that only the command has. Beam's options, such as
      `--region` and `--maxNumWorkers`, pass through.

      This page and `metadata.json` are generated from `IngestParameters` and `ParameterForm`, and a test
      fails when they are out of date. To rewrite both:

      ```sh
      %s
      ```
      """
          .formatted(REWRITE_COMMAND);

  private ParameterFiles() {}

  static OptionSpec option(Field field) {
    return OPTIONS.findOption("--" + field.name());
  }

  static List<Field> declaredFields(Group group) {
    return group.fields().stream().filter(field -> option(field) != null).toList();
  }

  static String metadata() throws JsonProcessingException {
    ObjectMapper json = new ObjectMapper();
    ObjectNode metadata =
        json.createObjectNode()
            .put("name", "Sluice: Pub/Sub Proto to BigQuery with Python UDF")
            .put(
                "description",
                "Streams protobuf messages from a Pub/Sub subscription, through an optional Python"
                    + " function, into a BigQuery table. A message that fails goes to a"
                    + " dead-letter topic with its original bytes.")
            .put("streaming", true)
            .put("supportsAtLeastOnce", true)
            .put("supportsExactlyOnce", true)
            .put("defaultStreamingMode", "EXACTLY_ONCE");
    ArrayNode parameters = metadata.putArray("parameters");
    for (Group group : ParameterForm.GROUPS) {
      declaredFields(group).forEach(field -> describe(group, field, parameters.addObject()));
    }
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter().withObjectIndenter(indenter).withArrayIndenter(indenter);
    return json.writer(printer).writeValueAsString(metadata).replace("\" : ", "\": ") + "\n";
  }

  private static void describe(Group group, Field field, ObjectNode parameter) {
    parameter
        .put("name", field.name())
        .put("label", field.label())
        .put("helpText", help(field))
        .put("isOptional", !field.required())
        .put("paramType", field.kind().paramType());
    parameter
        .putArray("regexes")
        .add("^(" + field.kind().pattern() + (field.required() ? ")$" : ")?$"));
    for (String choice : field.kind().choices()) {
      parameter.withArray("enumOptions").addObject().put("value", choice);
    }
    if (!defaultValue(field).isEmpty()) {
      parameter.put("defaultValue", defaultValue(field));
    }
    if (field.parent().isEmpty()) {
      parameter.put("groupName", group.name());
    } else {
      parameter.put("parentName", field.parent());
      if (!field.trigger().isEmpty()) {
        parameter.putArray("parentTriggerValues").add(field.trigger());
      }
    }
  }

  static String page() {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    for (Group group : ParameterForm.GROUPS) {
      if (!declaredFields(group).isEmpty()) {
        page.append("\n## " + group.name() + "\n\n")
            .append("| Parameter | Value | Default | Meaning |\n| --- | --- | --- | --- |\n");
        declaredFields(group).forEach(field -> page.append(row(field)));
      }
    }
    return page.toString();
  }

  private static String row(Field field) {
    List<String> values =
        field.kind().choices().isEmpty()
            ? List.of(option(field).paramLabel())
            : field.kind().choices();
    String fallback = defaultValue(field).isEmpty() ? "none" : code(defaultValue(field));
    return "| %s | %s | %s | %s |\n"
        .formatted(
            code(field.name()),
            values.stream().map(ParameterFiles::code).collect(joining(", ")),
            field.required() ? "required" : fallback,
            help(field).replace("|", "\\|"));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private static String help(Field field) {
    return String.join(" ", option(field).description());
  }

  /** An enum's default is spelt as the form spells it. */
  private static String defaultValue(Field field) {
    String value = Objects.toString(option(field).initialValue(), "");
    return field.kind().choices().stream().filter(value::equalsIgnoreCase).findAny().orElse(value);
  }
}
