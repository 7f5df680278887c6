"""The modules with which mercer_export reads fitted scikit-learn objects. They are not a public API."""
