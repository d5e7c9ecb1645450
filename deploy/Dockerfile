# From the repository's root: docker build -f deploy/Dockerfile -t ghotona:0.1.0 .

# The full image has a compiler, for a platform on which some dependency has no wheel.
FROM python:3.13-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/ghotona && /opt/ghotona/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.13-slim-trixie
RUN useradd --uid 10001 --user-group --create-home --home-dir /data ghotona
COPY --from=build /opt/ghotona /opt/ghotona
# SQLite's temporary files can be as large as the database, and /tmp may be in memory.
ENV PATH=/opt/ghotona/bin:$PATH \
    GHOTONA_HOME=/data \
    SQLITE_TMPDIR=/data \
    OMP_NUM_THREADS=1
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
ENTRYPOINT ["ghotona"]
CMD ["--help"]
