"""Traces each input of an estimator through the preprocessing steps to its field in a record."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    RobustScaler,
    StandardScaler,
)

SCALERS = (StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler)
PREPROCESSORS = (*SCALERS, SimpleImputer, OneHotEncoder, ColumnTransformer)


class Role(Enum):
    NUMBER = auto()
    MISSING_INDICATOR = auto()
    CATEGORY = auto()


@dataclass(frozen=True)
class Feature:
    """(v − mean)/deviation, where v is the field's number, or else the 0 or 1 of an indicator or a category."""

    field_index: int
    field_name: str
    role: Role = Role.NUMBER
    mean: float = 0.0
    deviation: float = 1.0
    # The replacement of a missing value, in the field's raw units; None if it is not imputed.
    fill_value: Any = None
    # All categories of the field, including a dropped one. None stands for a missing value.
    categories: tuple[Any, ...] = ()
    # v is 1 for these categories, or for these truth values of "the field is missing".
    active_values: frozenset[Any] = frozenset()
    # v for a value outside the categories; None if the encoder rejects such a value.
    unknown_value: bool | None = None

    def rescale(self, mean: float, deviation: float) -> "Feature":
        return replace(self, mean=self.mean + mean * self.deviation, deviation=self.deviation * deviation)

    def is_scaled(self) -> bool:
        return (self.mean, self.deviation) != (0, 1)

    def is_plain_indicator(self) -> bool:
        return self.role is Role.MISSING_INDICATOR and self.active_values == {True}


def list_steps(model: Any) -> list[Any]:
    """Flattens nested pipelines, replaces each search by its best estimator, and omits steps that do nothing."""
    kind = type(model)
    if kind is Pipeline:
        return [inner for _, step in model.steps for inner in list_steps(step)]
    # Importing the halving searches would require enabling them.
    if kind.__module__.startswith("sklearn.model_selection.") and kind.__name__.endswith("SearchCV"):
        if not hasattr(model, "best_estimator_"):
            raise ValueError(f"cannot export a {kind.__name__} without best_estimator_; fit it with refit enabled")
        return list_steps(model.best_estimator_)
    is_identity = model in (None, "passthrough") or (kind is FunctionTransformer and model.func is None)
    return [] if is_identity else [model]


def trace_features(steps: list[Any], features: list[Feature]) -> list[Feature]:
    """Returns the outputs of these fitted preprocessing steps, whose inputs are features."""
    for step in steps:
        # Exact types only: a subclass may compute anything.
        if type(step) in SCALERS:
            features = _trace_scaler(step, features)
        elif type(step) is SimpleImputer:
            features = _trace_imputer(step, features)
        elif type(step) is OneHotEncoder:
            features = _trace_encoder(step, features)
        elif type(step) is ColumnTransformer:
            features = _trace_column_transformer(step, features)
        else:
            supported = ", ".join(kind.__name__ for kind in PREPROCESSORS)
            raise ValueError(f"cannot export the step {type(step).__name__} in a ColumnTransformer; use {supported}")
    return features


def _trace_column_transformer(step: Any, features: list[Feature]) -> list[Feature]:
    outputs = []
    for name, transformer, _ in step.transformers_:
        # Only the private attribute has the indices that names, masks, slices and callables resolved to.
        inputs = [features[index] for index in step._transformer_to_input_indices[name]]
        if transformer == "drop" or not inputs:
            continue
        weight = float((step.transformer_weights or {}).get(name, 1))
        if not weight > 0:
            raise ValueError(f"cannot export transformer_weights['{name}'] = {weight}; it must be above 0")
        outputs += [feature.rescale(0, 1 / weight) for feature in trace_features(list_steps(transformer), inputs)]
    return outputs


def _trace_scaler(step: Any, features: list[Feature]) -> list[Feature]:
    if getattr(step, "clip", False):
        raise ValueError(f"cannot export {type(step).__name__} with clip=True, which is not affine; use clip=False")
    means, deviations = np.zeros(len(features)), np.ones(len(features))
    if type(step) is MinMaxScaler:
        deviations = 1 / step.scale_.astype(np.float64)
        means = -step.min_ * deviations
    else:
        deviations = deviations if step.scale_ is None else step.scale_
        # mean_ is learnt even where with_mean is off.
        if type(step) is StandardScaler and step.with_mean:
            means = step.mean_
        elif type(step) is RobustScaler and step.with_centering:
            means = step.center_
    return [feature.rescale(float(means[j]), float(deviations[j])) for j, feature in enumerate(features)]


def _trace_imputer(step: Any, features: list[Feature]) -> list[Feature]:
    if not _is_missing(step.missing_values):
        raise ValueError(
            f"cannot export SimpleImputer's missing_values={step.missing_values!r}; it must be NaN, None or pandas.NA"
        )
    outputs = []
    for feature, statistic in zip(features, step.statistics_, strict=True):
        # The imputer omits a column that had no value in training.
        if _is_missing(statistic):
            continue
        if feature.role is Role.NUMBER and feature.fill_value is None:
            # transform casts the statistic to the type of the training data.
            value = np.array(statistic, dtype=getattr(step, "_fill_dtype", object)).item()
            value = value * feature.deviation + feature.mean if feature.is_scaled() else value
            feature = replace(feature, fill_value=value)
        outputs.append(feature)
    indicated = [features[index] for index in step.indicator_.features_] if step.add_indicator else []
    for source in indicated:
        if np.isnan([source.mean, source.deviation]).any():
            raise ValueError(
                f"cannot export the missing indicator of '{source.field_name}', which had no value in training,"
                " so that its scaler returns NaN for every value; drop the column"
            )
    return outputs + [
        Feature(source.field_index, source.field_name, Role.MISSING_INDICATOR, active_values=frozenset([True]))
        for source in indicated
    ]


def _trace_encoder(step: Any, features: list[Feature]) -> list[Feature]:
    outputs = []
    for j, feature in enumerate(features):
        name = feature.field_name
        if feature.is_scaled() or not (feature.role is Role.NUMBER or feature.is_plain_indicator()):
            raise ValueError(f"cannot export a OneHotEncoder of '{name}' after a scaler or another encoder")
        categories = _list_categories(step.categories_[j])
        if categories.count(None) + (feature.fill_value is not None) > 1:
            raise ValueError(f"cannot export '{name}', which has missing values of two kinds; replace None by NaN")
        infrequent = frozenset(_list_categories(getattr(step, "infrequent_categories_", [None] * len(features))[j]))
        groups = [frozenset([category]) for category in categories if category not in infrequent]
        dropped = set() if step.drop_idx_ is None or step.drop_idx_[j] is None else {categories[step.drop_idx_[j]]}
        role = Role.CATEGORY if feature.role is Role.NUMBER else feature.role
        for group in [*groups, infrequent]:
            if group and not group & dropped:
                pools_unknown = group is infrequent and step.handle_unknown != "ignore"
                unknown_value = None if step.handle_unknown == "error" else pools_unknown
                outputs.append(
                    replace(feature, role=role, categories=categories, active_values=group, unknown_value=unknown_value)
                )
    return outputs


def _list_categories(values: Any) -> tuple[Any, ...]:
    return () if values is None else tuple(None if _is_missing(value) else value for value in values)


def _is_missing(value: Any) -> bool:
    """Whether value is None, NaN or pandas.NA. The last has no truth value, and pandas may not be installed."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)
