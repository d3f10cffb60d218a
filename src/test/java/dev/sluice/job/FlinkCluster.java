package dev.sluice.job;

import dev.sluice.cli.Events;
import dev.sluice.cli.Sluice;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A job manager and two task managers of one slot each, as processes on loopback. */
final class FlinkCluster implements AutoCloseable {
  private static final String JOB_MANAGER =
      "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint";
  private static final String TASK_MANAGER =
      "org.apache.flink.runtime.taskexecutor.TaskManagerRunner";

  /**
   * Flink's start scripts would work out the memory sizes. The job is on the class path already.
   */
  private static final String CONFIG =
      """
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.rpc.port: %d
      rest.bind-address: 127.0.0.1
      rest.address: 127.0.0.1
      rest.port: %d
      taskmanager.bind-host: 127.0.0.1
      taskmanager.host: 127.0.0.1
      taskmanager.numberOfTaskSlots: 1
      taskmanager.cpu.cores: 1
      taskmanager.memory.task.heap.size: 256m
      taskmanager.memory.task.off-heap.size: 64m
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 64m
      taskmanager.memory.managed.size: 16m
      taskmanager.memory.network.min: 16m
      taskmanager.memory.network.max: 16m
      taskmanager.memory.jvm-metaspace.size: 256m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      cluster.registration.error-delay: 500ms
      heartbeat.interval: 1s
      classloader.resolve-order: parent-first
      execution.checkpointing.dir: '%s'
      """;

  private final List<Process> taskManagers = new ArrayList<>();
  private final Path folder;
  private final int restPort;
  private final Process jobManager;

  FlinkCluster(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    try (ServerSocket rpc = freePort();
        ServerSocket rest = freePort()) {
      restPort = rest.getLocalPort();
      Events.write(
          folder,
          "config.yaml",
          CONFIG.formatted(rpc.getLocalPort(), restPort, folder.resolve("checkpoints").toUri()));
    }
    jobManager = start("job-manager", JOB_MANAGER);
    taskManagers.add(start("task-manager-1", TASK_MANAGER));
    taskManagers.add(start("task-manager-2", TASK_MANAGER));
  }

  /** The value for {@code --flinkMaster}. Flink's client waits for it to answer. */
  String address() {
    return "127.0.0.1:" + restPort;
  }

  List<Process> taskManagers() {
    return taskManagers;
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private Process start(String name, String mainClass) throws IOException {
    return Sluice.startJava(
        folder.resolve(name + ".log"),
        "-XX:+UseSerialGC",
        "-Xmx512m",
        mainClass,
        "--configDir",
        folder);
  }

  @Override
  public void close() {
    jobManager.destroyForcibly().onExit().join();
    taskManagers.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
