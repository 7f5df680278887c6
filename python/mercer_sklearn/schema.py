"""Splits preprocessing into a Schema, which encodes a record as a row, and a Scaling of that row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mercer_sklearn.preprocessing import Feature, Role, trace_features
from mercer_sklearn.scaling import Scaling

VERSION_2_KEYS = ("fill", "indicator", "missing", "pooled", "values")


class FieldEncoding(NamedTuple):
    """One input of a schema: its keys without its index, its column count, and the column of each of its features."""

    keys: dict[str, str | list[str]]
    width: int
    columns: list[int]


def convert_preprocessing(steps: list[Any], first_step: Any, class_labels: list[str]) -> tuple[Scaling, dict[str, str]]:
    """Returns the scaling and the manifest keys that reproduce steps. first_step is the first of the whole pipeline."""
    names = [str(name) for name in getattr(first_step, "feature_names_in_", [])]
    if len(set(names)) < len(names):
        raise ValueError("cannot export feature_names_in_ with a name that is there twice; rename the columns")
    # Only a Gaussian process that read_gaussian_process rejects lacks the attribute.
    input_count = getattr(first_step, "n_features_in_", 0)
    inputs = [Feature(j, names[j] if names else f"x{j}") for j in range(input_count)]
    features = trace_features(steps, inputs)
    indices_by_field: dict[int, list[int]] = {}
    for index, feature in enumerate(features):
        indices_by_field.setdefault(feature.field_index, []).append(index)
    encodings = {j: _encode_field([features[i] for i in indices]) for j, indices in sorted(indices_by_field.items())}

    if not (names or class_labels or any(encoding.keys for encoding in encodings.values())):
        # Without a schema to name the columns that are read, a row has all columns of the training data.
        return _create_scaling(features, [feature.field_index for feature in features], input_count), {}
    manifest = _format_key("inputs", [inputs[j].field_name for j in encodings])
    columns, width = [0] * len(features), 0
    for position, (j, encoding) in enumerate(encodings.items()):
        for index, column in zip(indices_by_field[j], encoding.columns, strict=True):
            columns[index] = width + column
        width += encoding.width
        for key, value in encoding.keys.items():
            manifest.update(_format_key(f"{key}{position}", value))
            if key in VERSION_2_KEYS:
                manifest["version"] = "2"
    if class_labels:
        manifest.update(_format_key("classes", class_labels))
    return _create_scaling(features, columns, width), manifest


def _create_scaling(features: list[Feature], columns: list[int], width: int) -> Scaling:
    means, deviations = np.zeros(width), np.ones(width)
    means[columns] = [feature.mean for feature in features]
    deviations[columns] = [feature.deviation for feature in features]
    numeric_columns = [columns[index] for index, feature in enumerate(features) if feature.role is Role.NUMBER]
    return Scaling(means, deviations, columns, numeric_columns)


def _encode_field(features: list[Feature]) -> FieldEncoding:
    by_role = {role: [feature for feature in features if feature.role is role] for role in Role}
    numbers, indicators, encoded = by_role[Role.NUMBER], by_role[Role.MISSING_INDICATOR], by_role[Role.CATEGORY]
    if encoded and not numbers and all(_has_same_encoder(feature, encoded[0]) for feature in encoded):
        return _encode_categories(features, encoded[0])
    name = features[0].field_name
    if encoded or len(numbers) > 1:
        raise ValueError(f"cannot export '{name}', which several transformers read; pass it to only one")
    if len(indicators) > 1 or not all(feature.is_plain_indicator() for feature in indicators):
        raise ValueError(f"cannot export the one-hot encoded missing indicator of '{name}'; use add_indicator=False")
    # A column that had no value in training leaves only its indicator, so its fill value is never read.
    fill_value = numbers[0].fill_value if numbers else 0
    keys: dict[str, str | list[str]] = {} if fill_value is None else {"fill": repr(float(fill_value))}
    if indicators:
        keys["indicator"] = "1"
    return FieldEncoding(keys, 1 + len(indicators), [int(feature.role is not Role.NUMBER) for feature in features])


def _has_same_encoder(a: Feature, b: Feature) -> bool:
    # The features of one encoder share one tuple of categories.
    return a.categories is b.categories


def _encode_categories(features: list[Feature], encoded: Feature) -> FieldEncoding:
    """Tabulates the features for each category, and for a missing or unknown value if the encoder accepts that."""
    # A row of the table is the set of indices of the features that are 1.
    rows_by_category: dict[Any, set[int]] = {category: set() for category in encoded.categories}
    rows_by_missing: dict[Any, set[int]] = {False: set(), True: set()}
    for index, feature in enumerate(features):
        for value in feature.active_values:
            (rows_by_category if feature.role is Role.CATEGORY else rows_by_missing)[value].add(index)
    unknown_row = {index for index, f in enumerate(features) if f.role is Role.CATEGORY and f.unknown_value}

    rows = {str(value): row | rows_by_missing[False] for value, row in rows_by_category.items() if value is not None}
    keys: dict[str, str | list[str]] = {}
    if encoded.unknown_value is not None:
        keys["pooled"] = _find_or_add_category(rows, "(other)", unknown_row | rows_by_missing[False])
    if encoded.unknown_value is not None or encoded.fill_value in rows_by_category:
        missing_row = rows_by_category.get(encoded.fill_value, unknown_row) | rows_by_missing[True]
        keys["missing"] = _find_or_add_category(rows, "(missing)", missing_row)
    keys["categories"] = list(rows)
    indices = range(len(features))
    ones = sorted((index, column) for column, row in enumerate(rows.values()) for index in row)
    # One-hot columns suffice if each feature is 1 for one category of its own. They keep the manifest linear in size.
    if [index for index, _ in ones] == list(indices) and all(len(row) <= 1 for row in rows.values()):
        return FieldEncoding(keys, len(rows), [column for _, column in ones])
    keys["values"] = [" ".join("1" if index in row else "0" for index in indices) for row in rows.values()]
    return FieldEncoding(keys, len(features), list(indices))


def _find_or_add_category(rows: dict[str, set[int]], name: str, row: set[int]) -> str:
    """Returns the first category that has this row, after adding one with an unused name if there is none."""
    for category, existing_row in rows.items():
        if existing_row == row:
            return category
    while name in rows:
        name = f"({name})"
    rows[name] = row
    return name


def _format_key(key: str, value: str | Sequence[str]) -> dict[str, str]:
    if isinstance(value, str):
        return {f"schema.{key}": value}
    return {f"schema.{key}": str(len(value)), **{f"schema.{key}.{i}": item for i, item in enumerate(value)}}
