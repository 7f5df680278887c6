package dev.mercer.properties.evaluation;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.Tuner;
import dev.mercer.evaluation.TuningResult;
import dev.mercer.evaluation.Validation;
import dev.mercer.properties.DataSet;
import dev.mercer.properties.Plain;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RealDataSplitTest {
    @Test
    void hourlyRentalsWithATrendStayInTimeOrder() {
        DataSet bikes = DataSet.bikes();
        assertEquals(Validation.last(0.2), Holdout.of(0.2, bikes.x(), bikes.y()).validation());
    }

    /** The RMSE of 100 validation rows has a relative deviation of 1/√200; three are allowed. */
    @Test
    void doubledPowerPlantRowsGiveTheLossOfTheOriginals() {
        DataSet plant = DataSet.powerPlant();
        DataSet heldOut = plant.heldOut();
        DataSet first = plant.rows(0, 400);
        Tuner tuner = Tuner.of(512).reportSeeds(1).exactRows(0);
        double clean =
                Plain.rmse(heldOut.y(), tuner.fit(first.x(), first.y()).model().predict(heldOut.x()));
        int[] rows = IntStream.range(0, 800).map(i -> i % 400).toArray();
        TuningResult doubled = tuner.fit(
                plant.x().selectRows(rows),
                IntStream.of(rows).mapToDouble(i -> plant.y()[i]).toArray());
        assertEquals(clean, Plain.rmse(heldOut.y(), doubled.model().predict(heldOut.x())), 0.1 * clean);
        assertEquals(clean, doubled.report().validationError(), 3 * clean / Math.sqrt(200));
    }
}
