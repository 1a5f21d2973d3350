#pragma once

#include "benchmarks/experiments/contest.hpp"
#include "benchmarks/experiments/workload.hpp"
#include "wavepatch/idx_writer.hpp"

// Ways to write the S3D workload. Each refers to the ranks and the workload.
namespace wavepatch::cli::bench {

/// The workload's samples. Components are counted through all fields.
double s3d_value(const Index3& at, int component);

/// Each rank's memory, as it is, in a file of its own.
Contender file_per_process(const detail::Ranks& ranks, const Workload& workload, bool sync);
/// One file with a whole array for each component, by collective MPI-IO.
Contender raw_mpi_io(const detail::Ranks& ranks, const Workload& workload, bool sync);
Contender as_idx(std::string_view name, const detail::Ranks& ranks, const Workload& workload,
                 const IdxOptions& options);
/// `compression` has the codec and the tolerance.
Contender as_patches(std::string_view name, const detail::Ranks& ranks, const Workload& workload,
                     const WriteOptions& options, const FieldOptions& compression);

}  // namespace wavepatch::cli::bench
