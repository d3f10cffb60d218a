package dev.sluice.proto;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.SourceCodeInfo;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.JavaFeaturesProto;
import dev.sluice.table.RefusedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The linked files of a descriptor set: their messages, extensions and comments. */
final class DescriptorPool {
  private final Map<String, FileDescriptorProto> protos = new LinkedHashMap<>();
  private final Map<String, FileDescriptor> files = new HashMap<>();
  private final Map<String, Descriptor> messages = new HashMap<>();
  private final Map<String, SortedMap<Integer, FieldDescriptor>> extensions = new HashMap<>();
  private final Map<FieldDescriptor, String> comments = new HashMap<>();

  DescriptorPool(byte[] descriptorSet) {
    // JavaFeaturesProto fails for good if it is the first of the two to be initialised.
    requireNonNull(DescriptorProtos.getDescriptor());
    ExtensionRegistry features = ExtensionRegistry.newInstance();
    JavaFeaturesProto.registerAllExtensions(features);
    try {
      FileDescriptorSet.parseFrom(descriptorSet, features)
          .getFileList()
          .forEach(file -> protos.putIfAbsent(file.getName(), file));
    } catch (InvalidProtocolBufferException e) {
      throw notASet();
    }
    if (protos.isEmpty()) {
      throw notASet();
    }
    protos.values().forEach(file -> link(file, new HashSet<>()));
  }

  private static RefusedException notASet() {
    return new RefusedException(
        "it is neither a descriptor set nor a .proto file in UTF-8; make a set with protoc"
            + " --include_imports --descriptor_set_out=FILE");
  }

  private FileDescriptor link(FileDescriptorProto proto, Set<String> importers) {
    FileDescriptor linked = files.get(proto.getName());
    if (linked != null) {
      return linked;
    }
    if (!importers.add(proto.getName())) {
      throw new RefusedException(
          proto.getName() + " imports itself, through other files; remove one of the imports");
    }
    List<FileDescriptor> imports = new ArrayList<>();
    for (String name : proto.getDependencyList()) {
      FileDescriptorProto imported = protos.get(name);
      if (imported == null) {
        throw new RefusedException(
            "it lacks %s, which %s imports; run protoc again with --include_imports"
                .formatted(name, proto.getName()));
      }
      imports.add(link(imported, importers));
    }
    try {
      linked = FileDescriptor.buildFrom(proto, imports.toArray(FileDescriptor[]::new));
    } catch (DescriptorValidationException | RuntimeException e) {
      // Protobuf meets some damage with unchecked exceptions of any kind.
      throw new RefusedException(invalid(proto.getName(), e.getMessage()), e);
    }
    files.put(proto.getName(), linked);
    index(linked);
    return linked;
  }

  private static String invalid(String file, @Nullable String problem) {
    return file + " is not valid: " + problem + "; make the set again with protoc";
  }

  /** Protoc checks this and the Java library does not, while plans rely on it. */
  private static boolean isKeyAndValue(Descriptor type) {
    List<FieldDescriptor> fields = type.getFields();
    return fields.stream().map(FieldDescriptor::getNumber).toList().equals(List.of(1, 2))
        && fields.stream().noneMatch(FieldDescriptor::isRepeated)
        && fields.get(0).getJavaType() != FieldDescriptor.JavaType.MESSAGE;
  }

  private void index(FileDescriptor file) {
    Map<List<Integer>, String> commentsByPath = new HashMap<>();
    for (SourceCodeInfo.Location location : file.toProto().getSourceCodeInfo().getLocationList()) {
      if (location.hasLeadingComments() || location.hasTrailingComments()) {
        commentsByPath.put(
            List.copyOf(location.getPathList()),
            location.getLeadingComments() + "\n" + location.getTrailingComments());
      }
    }
    index(
        file.getMessageTypes(),
        List.of(FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER),
        commentsByPath);
    indexFields(
        file.getExtensions(), List.of(FileDescriptorProto.EXTENSION_FIELD_NUMBER), commentsByPath);
  }

  private void index(
      List<Descriptor> types, List<Integer> listPath, Map<List<Integer>, String> commentsByPath) {
    for (Descriptor type : types) {
      if (type.getOptions().getMapEntry() && !isKeyAndValue(type)) {
        throw new RefusedException(
            invalid(type.getFile().getName(), type.getFullName() + " is not a map's entry"));
      }
      messages.put(type.getFullName(), type);
      List<Integer> path = extend(listPath, type.getIndex());
      indexFields(
          type.getFields(), extend(path, DescriptorProto.FIELD_FIELD_NUMBER), commentsByPath);
      indexFields(
          type.getExtensions(),
          extend(path, DescriptorProto.EXTENSION_FIELD_NUMBER),
          commentsByPath);
      index(
          type.getNestedTypes(),
          extend(path, DescriptorProto.NESTED_TYPE_FIELD_NUMBER),
          commentsByPath);
    }
  }

  private void indexFields(
      List<FieldDescriptor> fields,
      List<Integer> listPath,
      Map<List<Integer>, String> commentsByPath) {
    for (FieldDescriptor field : fields) {
      comments.put(field, commentsByPath.getOrDefault(extend(listPath, field.getIndex()), ""));
      if (field.isExtension()) {
        extensions
            .computeIfAbsent(field.getContainingType().getFullName(), unused -> new TreeMap<>())
            .putIfAbsent(field.getNumber(), field);
      }
    }
  }

  private static List<Integer> extend(List<Integer> path, int step) {
    return ImmutableList.<Integer>builder().addAll(path).add(step).build();
  }

  @Nullable Descriptor message(String fullName) {
    return messages.get(fullName);
  }

  Collection<Descriptor> messages() {
    return messages.values();
  }

  List<String> messageNames() {
    return messages.values().stream()
        .filter(type -> !type.getOptions().getMapEntry())
        .map(Descriptor::getFullName)
        .toList();
  }

  /** The declared fields in order, then the extensions by number. */
  List<FieldDescriptor> fields(Descriptor type) {
    return ImmutableList.copyOf(
        Iterables.concat(
            type.getFields(),
            extensions.getOrDefault(type.getFullName(), Collections.emptySortedMap()).values()));
  }

  /** Whether this pool has the field, which may come from another version of the schema. */
  boolean hasField(FieldDescriptor field) {
    Descriptor type = message(field.getContainingType().getFullName());
    return type != null
        && fields(type).stream().anyMatch(own -> own.getNumber() == field.getNumber());
  }

  /** The field's comments as one line, or "". */
  String comment(FieldDescriptor field) {
    return comments
        .getOrDefault(field, "")
        .replaceAll("(?m)^\\s*[*/]+", "")
        .replaceAll("\\s+", " ")
        .strip();
  }

  byte[] withoutComments() {
    FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
    protos.values().forEach(file -> set.addFile(file.toBuilder().clearSourceCodeInfo()));
    return set.build().toByteArray();
  }
}
