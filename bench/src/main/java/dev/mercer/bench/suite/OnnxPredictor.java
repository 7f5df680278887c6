package dev.mercer.bench.suite;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Map;

/** ONNX Runtime on the calling thread. Its input and output tensors wrap direct buffers, and every call reuses them. */
final class OnnxPredictor implements RowPredictor, AutoCloseable {
    private final float[][] rows;
    private final double[] output;
    private final FloatBuffer inputBuffer;
    private final FloatBuffer outputBuffer;
    private final Map<String, OnnxTensor> inputs;
    private final Map<String, OnnxTensor> outputs;
    private final OrtSession.SessionOptions options;
    private final OrtSession session;

    OnnxPredictor(Path file, float[][] rows, int outputCount) throws OrtException {
        this.rows = rows;
        output = new double[outputCount];
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        inputBuffer = allocateBuffer(rows[0].length);
        outputBuffer = allocateBuffer(outputCount);
        inputs = Map.of("row", OnnxTensor.createTensor(environment, inputBuffer, new long[] {1, rows[0].length}));
        outputs = Map.of("prediction", OnnxTensor.createTensor(environment, outputBuffer, new long[] {1, outputCount}));
        options = new OrtSession.SessionOptions();
        options.setIntraOpNumThreads(1);
        options.setExecutionMode(OrtSession.SessionOptions.ExecutionMode.SEQUENTIAL);
        options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.ALL_OPT);
        session = environment.createSession(file.toString(), options);
    }

    @Override
    public double[] predictRow(int rowIndex) {
        inputBuffer.put(0, rows[rowIndex]);
        try {
            session.run(inputs, outputs).close();
        } catch (OrtException e) {
            throw new IllegalStateException("ONNX Runtime failed at rowIndex " + rowIndex, e);
        }
        for (int k = 0; k < output.length; k++) {
            output[k] = outputBuffer.get(k);
        }
        return output;
    }

    private static FloatBuffer allocateBuffer(int length) {
        return ByteBuffer.allocateDirect(length * Float.BYTES)
                .order(ByteOrder.nativeOrder())
                .asFloatBuffer();
    }

    @Override
    public void close() throws OrtException {
        session.close();
        options.close();
        inputs.values().forEach(OnnxTensor::close);
        outputs.values().forEach(OnnxTensor::close);
    }
}
