package dev.sluice.udf;

import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call, in UTF-8. The arrays are not copied.
 *
 * @param json the message as proto3 JSON
 * @param context a JSON object for a function that takes a second argument; null stands for an
 *     empty one
 */
@SuppressWarnings("ArrayRecordComponent") // Made once per message, and never compared.
public record UdfInput(byte[] json, byte @Nullable [] context) {}
