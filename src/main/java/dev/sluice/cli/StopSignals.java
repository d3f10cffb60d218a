package dev.sluice.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the first Ctrl-C or SIGTERM into a request to stop; a second one ends the process. A
 * shutdown hook would be too late, since Flink's own hooks tear the job down beside it.
 */
final class StopSignals implements AutoCloseable {
  private final Map<Object, Object> earlier = new LinkedHashMap<>();

  /**
   * sun.misc.Signal is supported for this, but javac warns of any direct use, with no way to hush
   * it.
   */
  StopSignals(Runnable requestStop) {
    try {
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Runnable once =
          () -> {
            close();
            requestStop.run();
          };
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType,
              MethodHandles.dropArguments(
                  MethodHandles.publicLookup()
                      .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                      .bindTo(once),
                  0,
                  Object.class));
      for (String name : List.of("INT", "TERM")) {
        Object signal =
            Class.forName("sun.misc.Signal").getConstructor(String.class).newInstance(name);
        earlier.put(signal, install(signal, handler));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this Java has no sun.misc.Signal", e);
    }
  }

  private static Object install(Object signal, Object handler) {
    try {
      return signal
          .getClass()
          .getMethod("handle", signal.getClass(), Class.forName("sun.misc.SignalHandler"))
          .invoke(null, signal, handler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this Java has no sun.misc.Signal", e);
    }
  }

  @Override
  public void close() {
    earlier.forEach(StopSignals::install);
  }
}
