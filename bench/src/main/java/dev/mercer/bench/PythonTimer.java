package dev.mercer.bench;

/** The Python peers, on one thread. */
final class PythonTimer implements AutoCloseable {
    private final Python python = new Python(1, "timer.py");

    /** Starts them, and prints their versions. */
    PythonTimer() {
        Report.line(python.receive());
    }

    /** The mean time of the calls in one iteration of this length. */
    double measure(Contender peer, Work work, int iterationMillis) {
        python.send(peer + " " + work + " " + iterationMillis / 1e3);
        return Double.parseDouble(python.receive());
    }

    @Override
    public void close() {
        python.close();
    }
}
