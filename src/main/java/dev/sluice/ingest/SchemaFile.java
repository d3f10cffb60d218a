package dev.sluice.ingest;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.sluice.io.StorageFiles;
import dev.sluice.proto.ProtoSchema;
import dev.sluice.proto.SourceFiles;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The file at {@code protoSchemaPath} and its imports, which are compiled only when they change.
 */
final class SchemaFile {
  private final IngestParameters parameters;
  private final StorageFiles files;

  /** The last content of each path that was tried, or empty where there was no file. */
  private final Map<String, Optional<HashCode>> seen = new HashMap<>();

  SchemaFile(IngestParameters parameters, StorageFiles files) {
    this.parameters = parameters;
    this.files = files;
  }

  static ProtoSchema read(IngestParameters parameters, StorageFiles files) {
    return new SchemaFile(parameters, files).readIfChanged().orElseThrow();
  }

  /** Empty if the files are as they were at the last call, even if that call refused them. */
  Optional<ProtoSchema> readIfChanged() {
    String messageName =
        IngestParameters.read("fullMessageName", parameters.fullMessageName, name -> name);
    return IngestParameters.read(
        "protoSchemaPath",
        parameters.messageSchemaPath(),
        spec -> {
          StorageFiles.Found main = files.readOne(spec);
          Function<String, Optional<byte[]>> current =
              path -> path.equals(main.path()) ? Optional.of(main.content()) : files.read(path);
          if (seen.containsKey(main.path())
              && seen.entrySet().stream()
                  .allMatch(file -> hash(current.apply(file.getKey())).equals(file.getValue()))) {
            return Optional.empty();
          }
          seen.clear();
          SourceFiles watched =
              path -> {
                Optional<byte[]> content = current.apply(path);
                seen.put(path, hash(content));
                return content;
              };
          return Optional.of(
              ProtoSchema.load(
                  main.path(), watched.read(main.path()).orElseThrow(), watched, messageName));
        });
  }

  private static Optional<HashCode> hash(Optional<byte[]> content) {
    return content.map(Hashing.sha256()::hashBytes);
  }
}
