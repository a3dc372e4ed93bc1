FROM python:3.11-slim

COPY pyproject.toml constraints.txt README.md /src/
COPY rules /src/rules
COPY bot /src/bot
COPY cogs /src/cogs
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[postgres]" \
    && rm -r /src \
    && useradd --uid 10001 --no-create-home mano \
    && install -d -o mano -g mano /data

USER mano
# The default database, mano.db, and its backups go in the working directory.
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["mano", "health"]
ENTRYPOINT ["mano"]
CMD ["run"]
