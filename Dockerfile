# One image for the command line, the Beam worker and the Dataflow Flex Template launcher. See docs/deployment.md.
FROM apache/beam_python3.11_sdk:2.77.0 AS beam
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base:20230622_RC00 AS launcher

FROM python:3.11-slim-bookworm AS install
# For --parser, build with --build-arg EXTRAS=gcp,aws,stanza.
ARG EXTRAS=gcp,aws
# PyPI's torch for Linux brings gigabytes of CUDA libraries.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
WORKDIR /source
COPY requirements.lock .
# Every version comes from the lock file.
# hadolint ignore=DL3013
RUN python -m venv /opt/situs \
    && case "$EXTRAS" in *stanza*) \
        /opt/situs/bin/pip install --no-cache-dir --no-deps --index-url "$TORCH_INDEX" -c requirements.lock torch;; esac
COPY . .
# hadolint ignore=DL3013
RUN /opt/situs/bin/pip install --no-cache-dir -c requirements.lock ".[$EXTRAS]" \
    && /opt/situs/bin/pip check

FROM python:3.11-slim-bookworm
COPY --from=beam /opt/apache/beam /opt/apache/beam
COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher
COPY --from=install /opt/situs /opt/situs
COPY deploy/entrypoint deploy/dataflow/launch.py /opt/deploy/
# Runners start a worker process for each core, so each keeps to one thread. Without the RUN_PYTHON variable,
# a worker would make itself a new virtual environment, with no Situs in it.
ENV PATH=/opt/situs/bin:$PATH \
    OMP_NUM_THREADS=1 \
    OPENBLAS_NUM_THREADS=1 \
    MKL_NUM_THREADS=1 \
    RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1 \
    FLEX_TEMPLATE_PYTHON_PY_FILE=/opt/deploy/launch.py
# Beam's worker writes its options into the working folder, whichever user it runs as.
WORKDIR /tmp
ENTRYPOINT ["/opt/deploy/entrypoint"]
