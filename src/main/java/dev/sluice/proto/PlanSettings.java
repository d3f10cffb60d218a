package dev.sluice.proto;

import com.google.common.collect.ImmutableMap;
import java.io.Serializable;

/**
 * The flags that shape a plan.
 *
 * @param epochFields the unit of each integer field that is a time, by its dotted path
 */
public record PlanSettings(
    boolean preserveProtoFieldNames,
    ImmutableMap<String, EpochUnit> epochFields,
    boolean ignoreUnknownValues)
    implements Serializable {
  public static final PlanSettings DEFAULTS = new PlanSettings(false, ImmutableMap.of(), false);
}
