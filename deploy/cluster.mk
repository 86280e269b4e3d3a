# The tests that start real servers. They need Linux, Java 17, Maven, Go and micromamba, and install the rest in .cache/.
# `make flink DATA=folder` uses 300 documents of that folder's corpora/ in place of synthetic ones, and runs every job.
BEAM := $(shell sed -n 's/^apache-beam==//p' requirements.lock)
SITE := -c "import sysconfig; print(sysconfig.get_path('purelib'))"

FLINK := install .cache/flink .cache/job-server/target/job-server.jar .cache/bin/container
CLOUD := .cache/cloud/installed .cache/seaweedfs
TEST_FLINK = deploy/isolated $(BIN)/python -m pytest -m cluster tests/deploy/test_flink.py
TEST_CLOUD = DATA= deploy/isolated .cache/cloud/bin/python -m pytest -m cluster \
	tests/deploy/test_object_stores.py tests/deploy/test_dataflow.py

.PHONY: flink test-cloud test-cluster

flink: $(FLINK)
	$(TEST_FLINK)

test-cloud: $(CLOUD) .cache/bin/fake-gcs-server
	$(TEST_CLOUD)

# The short version of both, for CI.
test-cluster: $(FLINK) $(CLOUD)
	$(TEST_FLINK) -k killed
	$(TEST_CLOUD) -k '(earlier_night and s3) or dry_run'

.cache/flink: | install
	$(BIN)/pip install --quiet --no-deps --target $@ apache-flink-libraries==1.20.5

.cache/job-server/target/job-server.jar: deploy/flink/pom.xml
	mkdir -p .cache/job-server
	cp $< .cache/job-server
	mvn --batch-mode --quiet --file .cache/job-server package

# Beam's boot program, which its images hold as /opt/apache/beam/boot.
.cache/bin/container:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/apache/beam/sdks/v2/python/container@v$(BEAM)

.cache/bin/fake-gcs-server:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/fsouza/fake-gcs-server@v1.56.1

.cache/seaweedfs:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge seaweedfs=4.18

# The cloud libraries slow every import of Beam, so they get an environment of their own that sees the packages of .venv.
.cache/cloud/installed: .venv/installed
	$(BIN)/python -m venv .cache/cloud
	echo "import site; site.addsitedir('$$($(BIN)/python $(SITE))')" > "$$(.cache/cloud/bin/python $(SITE))/base.pth"
	.cache/cloud/bin/pip install --quiet --no-compile --constraint requirements.lock 'apache-beam[gcp,aws]'
	touch $@
