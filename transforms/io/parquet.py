"""One part of a table as the bytes of a Parquet file."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

# Nearly every row of these has another value, so a dictionary would make them both larger and slower.
_ROW_IDS = {"event_id", "sentence_id", "mention_id", "relation_id", "phrase_id", "digest"}


def encode(rows: pa.Table) -> bytes:
    """A column of dictionary type is stored as one of plain values is, and is read back as such."""
    has_dictionaries = any(map(pa.types.is_dictionary, rows.schema.types))
    if has_dictionaries:
        rows = pa.table(list(map(_without_unused_values, rows.columns)), rows.column_names)
    columns = dict(zip(map(_column_path, rows.schema), rows.columns))
    # fastparquet misreads a list that is not dictionary-encoded.
    with_dictionary = [path for path in columns if path not in _ROW_IDS]
    sink = pa.BufferOutputStream()
    pq.write_table(
        rows,
        sink,
        compression={path: _codec(column) for path, column in columns.items()},  # pyright: ignore[reportArgumentType]
        use_dictionary=with_dictionary,  # pyright: ignore[reportArgumentType]
        write_statistics=False,  # They would copy text into the footer, which tools print freely.
        write_page_checksum=True,
        write_batch_size=1 << 16,
        store_schema=not has_dictionaries,
    )
    return sink.getvalue().to_pybytes()


def _column_path(field: pa.Field) -> str:
    return f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name


def _codec(column: pa.ChunkedArray) -> str:
    """Numbers are packed by their dictionary already, and zstd takes long to gain little on them."""
    # fastparquet cannot read an empty dictionary that is not compressed.
    has_no_gaps = len(column) > 0 and column.null_count == 0
    return "none" if pa.types.is_primitive(column.type) and has_no_gaps else "zstd"


def _without_unused_values(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    """A dictionary is written whole, and would keep the text of the rows that were left out."""
    if not pa.types.is_dictionary(column.type):
        return column
    values = column.combine_chunks()
    is_used = np.bincount(values.indices.drop_null().to_numpy(), minlength=len(values.dictionary)) > 0
    if is_used.all():
        return values
    new_index = pa.array(is_used.cumsum(dtype=np.int32) - 1)
    return pa.DictionaryArray.from_arrays(new_index.take(values.indices), values.dictionary.filter(is_used), safe=False)


def dictionary_columns(schema: pa.Schema) -> list[str]:
    """The columns of strings that `encode` stores with a dictionary."""
    return [field.name for field in schema if field.type == pa.string() and field.name not in _ROW_IDS]


def row_count(rows: pa.Table | bytes) -> int:
    return pq.read_metadata(pa.BufferReader(rows)).num_rows if isinstance(rows, bytes) else len(rows)
