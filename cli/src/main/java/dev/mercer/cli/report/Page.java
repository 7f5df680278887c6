package dev.mercer.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.samskivert.mustache.Mustache;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Fills the page's template. Only the style sheet and the scripts, which come from the jar, go in unescaped. */
final class Page {
    private static final String ECHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.common.min.js";

    private Page() {}

    /** Charts under one heading. The style sheet and the script refer to the id. */
    record Section(String id, String title, String introduction, List<Chart> charts) {}

    static String html(Findings findings, List<Section> sections) {
        Map<String, Object> values = Map.of(
                "description", findings.data().description(),
                "split", findings.splitDescription(),
                "measure", findings.getTask().getMeasure().label(),
                "classifies", findings.getTask() == Task.CLASSIFICATION,
                "results", findings.results().stream().map(Page::formatResult).toList(),
                "choices", findings.choices().values(),
                "sections", sections.stream().map(Page::formatSection).toList(),
                "style", resource("report.css"),
                "scripts", List.of(resource(ECHARTS), resource("report.js")));
        return Mustache.compiler().compile(resource("report.mustache")).execute(values);
    }

    private static Map<String, String> formatResult(MethodResult result) {
        return Map.of(
                "name", result.method().getLabel(),
                "features", format("%,d", result.features()),
                "loss", format("%.4g", result.loss()),
                "errorRate", format("%.4g", result.errorRate().orElse(0)),
                "nanos", format("%,.0f", result.predictionNanos()));
    }

    private static Map<String, Object> formatSection(Section section) {
        return Map.of(
                "id", section.id(),
                "heading", section.title(),
                "introduction", section.introduction(),
                "charts", section.charts().stream().map(Page::formatChart).toList());
    }

    private static Map<String, String> formatChart(Chart chart) {
        return Map.of("title", chart.title(), "reading", chart.reading(), "json", new Gson().toJson(chart));
    }

    private static String format(String pattern, Number value) {
        return String.format(Locale.ROOT, pattern, value);
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
