FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/gradeserver \
    && /opt/gradeserver/bin/pip install --no-cache-dir -c requirements-dev.txt ".[s3]"

FROM python:3.13-slim
COPY --from=build /opt/gradeserver /opt/gradeserver
RUN useradd --create-home --uid 1000 gradeserver && install -d -o gradeserver -m 700 /data
USER gradeserver
ENV PATH=/opt/gradeserver/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    GRADESERVER_DATA_DIR=/data \
    LSA_MODELS_DIR=/data/models \
    GRADESERVER_HOST=0.0.0.0 \
    GRADESERVER_URL=http://localhost:8000
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["gradeserver"]
CMD ["serve"]
