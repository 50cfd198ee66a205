# For machines without Linux. From a course folder:
#   docker run --rm -v "$PWD:/course" --user "$(id -u)" grader grade submissions
FROM python:3.13-slim
COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt /src scikit-learn && rm -rf /src
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /course
ENTRYPOINT ["grader"]
