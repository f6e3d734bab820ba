"""Runs a case on a real control plane, and writes down what happened."""
