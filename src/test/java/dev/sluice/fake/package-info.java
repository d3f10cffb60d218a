/**
 * Pub/Sub, BigQuery and Cloud Storage on loopback ports. They share no code with Sluice, so they
 * can judge it, and where a service's documentation leaves room they take the stricter reading.
 */
package dev.sluice.fake;
