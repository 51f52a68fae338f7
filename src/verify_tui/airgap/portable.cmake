# A llama.cpp that runs on other machines. CMake reads this after each project() call, and plain variables
# win over the cache entries that llama-cpp-python forces.
set(GGML_NATIVE OFF)
set(GGML_OPENMP OFF)  # a laptop may lack libgomp; ggml has a thread pool of its own

# The x86-64 baseline, which install.py checks. Other architectures ignore these and get their own base instructions.
foreach(feature SSE42 AVX AVX2 FMA F16C)
    set(GGML_${feature} ON)
endforeach()
set(GGML_BMI2 OFF)

# Never loaded by the app. The common library would also bring in an HTTP client and OpenSSL.
set(LLAMA_BUILD_COMMON OFF)
set(LLAVA_BUILD OFF)
