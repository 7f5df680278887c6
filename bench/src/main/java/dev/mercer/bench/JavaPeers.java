package dev.mercer.bench;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import dev.mercer.linalg.Matrix;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ojalgo.OjAlgoUtils;
import org.ojalgo.matrix.decomposition.Eigenvalue;
import org.ojalgo.matrix.store.R064Store;
import org.ojalgo.matrix.store.RawStore;

/** The operations as other Java code does them, on one thread. */
final class JavaPeers {
    private JavaPeers() {}

    /** What a service would write by hand: r folded weights, flat arrays, and Math.exp or Math.cos. */
    static Call plainLoop(Work work) {
        int d = work.d();
        double[] points = Work.normal(work.r(), d, 2).array();
        double[] weights = Work.normal(work.r(), 1, 3).array();
        if (work.operation() != Operation.FOURIER_ROW) {
            double gamma = 0.5 / d;
            return Call.cycling(work.rows().toArray(), row -> {
                double sum = 0;
                for (int j = 0; j < weights.length; j++) {
                    double squared = 0;
                    for (int k = 0; k < row.length; k++) {
                        double delta = row[k] - points[j * row.length + k];
                        squared += delta * delta;
                    }
                    sum += weights[j] * Math.exp(-gamma * squared);
                }
                return sum;
            });
        }
        double[] phases = Work.normal(work.r(), 1, 4).array();
        for (int i = 0; i < points.length; i++) {
            points[i] /= Math.sqrt(d);
        }
        return Call.cycling(work.rows().toArray(), row -> {
            double sum = 0;
            for (int j = 0; j < weights.length; j++) {
                double angle = phases[j];
                for (int k = 0; k < row.length; k++) {
                    angle += row[k] * points[j * row.length + k];
                }
                sum += weights[j] * Math.cos(angle);
            }
            return sum;
        });
    }

    /** GEMM in netlib's Vector API implementation. It is column-major, so it is asked for Cᵀ = BᵀAᵀ. */
    static Call netlib(Work work) {
        BLAS blas = JavaBLAS.getInstance();
        double[] a = work.rows().array();
        double[] b = Work.normal(work.d(), work.r(), 2).array();
        double[] c = new double[work.n() * work.r()];
        return sink -> blas.dgemm("N", "N", work.r(), work.n(), work.d(), 1, b, work.r(), a, work.d(), 0, c, work.r());
    }

    static Call ejml(Work work) {
        DMatrixRMaj a = new DMatrixRMaj(work.rows().toArray());
        DMatrixRMaj b = new DMatrixRMaj(Work.normal(work.d(), work.r(), 2).toArray());
        DMatrixRMaj c = new DMatrixRMaj(work.n(), work.r());
        return sink -> CommonOps_DDRM.mult(a, b, c);
    }

    static Call ojAlgo(Work work) {
        OjAlgoUtils.limitThreadsTo(1);
        R064Store gram = store(work.kernel().gram(work.rows()));
        return sink -> {
            Eigenvalue<Double> eigen = Eigenvalue.R064.make(gram, true);
            eigen.decompose(gram);
            sink.consume(eigen.getV());
        };
    }

    private static R064Store store(Matrix matrix) {
        return R064Store.FACTORY.copy(RawStore.wrap(matrix.toArray()));
    }
}
