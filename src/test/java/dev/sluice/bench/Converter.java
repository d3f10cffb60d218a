package dev.sluice.bench;

/** One side of a benchmark: turns a payload into a Storage Write row, or throws. */
interface Converter {
  byte[] convert(byte[] payload) throws Exception;
}
