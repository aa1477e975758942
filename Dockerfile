FROM python:3.11-slim

COPY . /src
# PyPI's torch is a CUDA build of several GB, which goodfork has no use for.
RUN pip install --no-cache-dir --no-deps --constraint /src/constraints.txt \
        --index-url https://download.pytorch.org/whl/cpu torch \
    && pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && useradd --create-home --uid 1000 goodfork \
    && install --directory --owner goodfork --mode 700 /data

USER goodfork
ENV GOODFORK_HOME=/data HF_HOME=/data/models
VOLUME /data
WORKDIR /data
ENTRYPOINT ["goodfork"]
CMD ["telegram"]
