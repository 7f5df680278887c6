package dev.mercer.evaluation;

/**
 * How far a {@link Tuner} has got. It is sent before each step.
 *
 * @param phase what the step belongs to
 * @param step how many steps of that phase came before. A search stops when it ceases to gain, so no total is known
 */
public record TuningProgress(Phase phase, int step) {
    /** The phases, in the order in which they run. */
    public enum Phase {
        /** Learning length scales on training rows. A step is one value of the marginal likelihood. */
        LENGTH_SCALES,
        /** Refining maps, and scoring them. A step is ten gradient steps, or one of those of the next phase. */
        REFINEMENT,
        /** Scoring candidates on validation rows. A step fits a map, or solves for a penalty, on one fold. */
        VALIDATION,
        /** The report's baselines and other seeds, in the same steps. */
        BASELINES,
        /** Fitting the choice on all rows. A step is ten gradient steps, the fit of a map, or up to 65,536 rows. */
        REFIT
    }
}
