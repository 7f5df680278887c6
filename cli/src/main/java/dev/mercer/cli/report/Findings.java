package dev.mercer.cli.report;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.model.Method;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.Validation;
import java.util.List;
import java.util.Map;

/**
 * What a comparison found, from which a report starts.
 *
 * @param data all the rows
 * @param split their division into training and held-out rows
 * @param splitDescription which rows were held out, as plain text
 * @param validation the folds of the searches, within the training rows
 * @param choices the tuned settings of the Nyström and Fourier methods, and of the refined one if it ran
 * @param preferredMethod the method that validated best, whose effects and calibration are drawn
 * @param results a row for each method
 */
public record Findings(
        Examples data,
        Holdout split,
        String splitDescription,
        Validation validation,
        Map<Method, Choice> choices,
        Method preferredMethod,
        List<MethodResult> results) {
    Task getTask() {
        return Task.of(data.schema());
    }

    MethodResult getResult(Method method) {
        return results.stream()
                .filter(result -> result.method() == method)
                .findFirst()
                .orElseThrow();
    }
}
