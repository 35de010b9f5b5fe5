// Code generated from libmpi/internal/table. DO NOT EDIT.

//go:build linux

package face

import (
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/core"
)

var entries = [...]entry{
	{"MPI_Allgather", 6, "comm", true},
	{"MPI_Allgather_c", 6, "comm", true},
	{"MPI_Iallgather", 6, "comm", true},
	{"MPI_Iallgather_c", 6, "comm", true},
	{"MPI_Allgather_init", 6, "comm", true},
	{"MPI_Allgather_init_c", 6, "comm", true},
	{"MPI_Allgatherv", 7, "comm", true},
	{"MPI_Allgatherv_c", 7, "comm", true},
	{"MPI_Iallgatherv", 7, "comm", true},
	{"MPI_Iallgatherv_c", 7, "comm", true},
	{"MPI_Allgatherv_init", 7, "comm", true},
	{"MPI_Allgatherv_init_c", 7, "comm", true},
	{"MPI_Allreduce", 5, "comm", true},
	{"MPI_Allreduce_c", 5, "comm", true},
	{"MPI_Iallreduce", 5, "comm", true},
	{"MPI_Iallreduce_c", 5, "comm", true},
	{"MPI_Allreduce_init", 5, "comm", true},
	{"MPI_Allreduce_init_c", 5, "comm", true},
	{"MPI_Alltoall", 6, "comm", true},
	{"MPI_Alltoall_c", 6, "comm", true},
	{"MPI_Ialltoall", 6, "comm", true},
	{"MPI_Ialltoall_c", 6, "comm", true},
	{"MPI_Alltoall_init", 6, "comm", true},
	{"MPI_Alltoall_init_c", 6, "comm", true},
	{"MPI_Alltoallv", 8, "comm", true},
	{"MPI_Alltoallv_c", 8, "comm", true},
	{"MPI_Ialltoallv", 8, "comm", true},
	{"MPI_Ialltoallv_c", 8, "comm", true},
	{"MPI_Alltoallv_init", 8, "comm", true},
	{"MPI_Alltoallv_init_c", 8, "comm", true},
	{"MPI_Alltoallw", 8, "comm", true},
	{"MPI_Alltoallw_c", 8, "comm", true},
	{"MPI_Ialltoallw", 8, "comm", true},
	{"MPI_Ialltoallw_c", 8, "comm", true},
	{"MPI_Alltoallw_init", 8, "comm", true},
	{"MPI_Alltoallw_init_c", 8, "comm", true},
	{"MPI_Barrier", 0, "comm", true},
	{"MPI_Ibarrier", 0, "comm", true},
	{"MPI_Barrier_init", 0, "comm", true},
	{"MPI_Bcast", 4, "comm", true},
	{"MPI_Bcast_c", 4, "comm", true},
	{"MPI_Ibcast", 4, "comm", true},
	{"MPI_Ibcast_c", 4, "comm", true},
	{"MPI_Bcast_init", 4, "comm", true},
	{"MPI_Bcast_init_c", 4, "comm", true},
	{"MPI_Exscan", 5, "comm", true},
	{"MPI_Exscan_c", 5, "comm", true},
	{"MPI_Iexscan", 5, "comm", true},
	{"MPI_Iexscan_c", 5, "comm", true},
	{"MPI_Exscan_init", 5, "comm", true},
	{"MPI_Exscan_init_c", 5, "comm", true},
	{"MPI_Gather", 7, "comm", true},
	{"MPI_Gather_c", 7, "comm", true},
	{"MPI_Igather", 7, "comm", true},
	{"MPI_Igather_c", 7, "comm", true},
	{"MPI_Gather_init", 7, "comm", true},
	{"MPI_Gather_init_c", 7, "comm", true},
	{"MPI_Gatherv", 8, "comm", true},
	{"MPI_Gatherv_c", 8, "comm", true},
	{"MPI_Igatherv", 8, "comm", true},
	{"MPI_Igatherv_c", 8, "comm", true},
	{"MPI_Gatherv_init", 8, "comm", true},
	{"MPI_Gatherv_init_c", 8, "comm", true},
	{"MPI_Neighbor_allgather", 6, "comm", true},
	{"MPI_Neighbor_allgather_c", 6, "comm", true},
	{"MPI_Ineighbor_allgather", 6, "comm", true},
	{"MPI_Ineighbor_allgather_c", 6, "comm", true},
	{"MPI_Neighbor_allgather_init", 6, "comm", true},
	{"MPI_Neighbor_allgather_init_c", 6, "comm", true},
	{"MPI_Neighbor_allgatherv", 7, "comm", true},
	{"MPI_Neighbor_allgatherv_c", 7, "comm", true},
	{"MPI_Ineighbor_allgatherv", 7, "comm", true},
	{"MPI_Ineighbor_allgatherv_c", 7, "comm", true},
	{"MPI_Neighbor_allgatherv_init", 7, "comm", true},
	{"MPI_Neighbor_allgatherv_init_c", 7, "comm", true},
	{"MPI_Neighbor_alltoall", 6, "comm", true},
	{"MPI_Neighbor_alltoall_c", 6, "comm", true},
	{"MPI_Ineighbor_alltoall", 6, "comm", true},
	{"MPI_Ineighbor_alltoall_c", 6, "comm", true},
	{"MPI_Neighbor_alltoall_init", 6, "comm", true},
	{"MPI_Neighbor_alltoall_init_c", 6, "comm", true},
	{"MPI_Neighbor_alltoallv", 8, "comm", true},
	{"MPI_Neighbor_alltoallv_c", 8, "comm", true},
	{"MPI_Ineighbor_alltoallv", 8, "comm", true},
	{"MPI_Ineighbor_alltoallv_c", 8, "comm", true},
	{"MPI_Neighbor_alltoallv_init", 8, "comm", true},
	{"MPI_Neighbor_alltoallv_init_c", 8, "comm", true},
	{"MPI_Neighbor_alltoallw", 8, "comm", true},
	{"MPI_Neighbor_alltoallw_c", 8, "comm", true},
	{"MPI_Ineighbor_alltoallw", 8, "comm", true},
	{"MPI_Ineighbor_alltoallw_c", 8, "comm", true},
	{"MPI_Neighbor_alltoallw_init", 8, "comm", true},
	{"MPI_Neighbor_alltoallw_init_c", 8, "comm", true},
	{"MPI_Op_commutative", 0, "", false},
	{"MPI_Op_create", 0, "", false},
	{"MPI_Op_create_c", 0, "", false},
	{"MPI_Op_free", 0, "", false},
	{"MPI_Op_fromint", 0, "", false},
	{"MPI_Reduce", 6, "comm", true},
	{"MPI_Reduce_c", 6, "comm", true},
	{"MPI_Ireduce", 6, "comm", true},
	{"MPI_Ireduce_c", 6, "comm", true},
	{"MPI_Reduce_init", 6, "comm", true},
	{"MPI_Reduce_init_c", 6, "comm", true},
	{"MPI_Reduce_local", 0, "", false},
	{"MPI_Reduce_local_c", 0, "", false},
	{"MPI_Reduce_scatter", 5, "comm", true},
	{"MPI_Reduce_scatter_c", 5, "comm", true},
	{"MPI_Ireduce_scatter", 5, "comm", true},
	{"MPI_Ireduce_scatter_c", 5, "comm", true},
	{"MPI_Reduce_scatter_init", 5, "comm", true},
	{"MPI_Reduce_scatter_init_c", 5, "comm", true},
	{"MPI_Reduce_scatter_block", 5, "comm", true},
	{"MPI_Reduce_scatter_block_c", 5, "comm", true},
	{"MPI_Ireduce_scatter_block", 5, "comm", true},
	{"MPI_Ireduce_scatter_block_c", 5, "comm", true},
	{"MPI_Reduce_scatter_block_init", 5, "comm", true},
	{"MPI_Reduce_scatter_block_init_c", 5, "comm", true},
	{"MPI_Scan", 5, "comm", true},
	{"MPI_Scan_c", 5, "comm", true},
	{"MPI_Iscan", 5, "comm", true},
	{"MPI_Iscan_c", 5, "comm", true},
	{"MPI_Scan_init", 5, "comm", true},
	{"MPI_Scan_init_c", 5, "comm", true},
	{"MPI_Scatter", 7, "comm", true},
	{"MPI_Scatter_c", 7, "comm", true},
	{"MPI_Iscatter", 7, "comm", true},
	{"MPI_Iscatter_c", 7, "comm", true},
	{"MPI_Scatter_init", 7, "comm", true},
	{"MPI_Scatter_init_c", 7, "comm", true},
	{"MPI_Scatterv", 8, "comm", true},
	{"MPI_Scatterv_c", 8, "comm", true},
	{"MPI_Iscatterv", 8, "comm", true},
	{"MPI_Iscatterv_c", 8, "comm", true},
	{"MPI_Scatterv_init", 8, "comm", true},
	{"MPI_Scatterv_init_c", 8, "comm", true},
	{"MPI_Close_port", 0, "", false},
	{"MPI_Comm_accept", 3, "comm", false},
	{"MPI_Comm_connect", 3, "comm", false},
	{"MPI_Comm_disconnect", 0, "*comm", false},
	{"MPI_Comm_get_parent", 0, "*comm", false},
	{"MPI_Comm_join", 0, "", false},
	{"MPI_Comm_spawn", 5, "comm", false},
	{"MPI_Comm_spawn_multiple", 6, "comm", false},
	{"MPI_Lookup_name", 0, "", false},
	{"MPI_Open_port", 0, "", false},
	{"MPI_Publish_name", 0, "", false},
	{"MPI_Unpublish_name", 0, "", false},
	{"MPI_Comm_compare", 0, "comm", false},
	{"MPI_Comm_create", 0, "comm", false},
	{"MPI_Comm_create_from_group", 3, "errhandler", false},
	{"MPI_Comm_create_group", 0, "comm", false},
	{"MPI_Comm_dup", 0, "comm", false},
	{"MPI_Comm_dup_with_info", 0, "comm", false},
	{"MPI_Comm_free", 0, "*comm", false},
	{"MPI_Comm_get_info", 0, "comm", false},
	{"MPI_Comm_get_name", 0, "comm", false},
	{"MPI_Comm_group", 0, "comm", false},
	{"MPI_Comm_idup", 0, "comm", false},
	{"MPI_Comm_idup_with_info", 0, "comm", false},
	{"MPI_Comm_rank", 0, "comm", false},
	{"MPI_Comm_remote_group", 0, "comm", false},
	{"MPI_Comm_remote_size", 0, "comm", false},
	{"MPI_Comm_set_info", 0, "comm", false},
	{"MPI_Comm_set_name", 0, "comm", false},
	{"MPI_Comm_size", 0, "comm", false},
	{"MPI_Comm_split", 0, "comm", false},
	{"MPI_Comm_split_type", 0, "comm", false},
	{"MPI_Comm_test_inter", 0, "comm", false},
	{"MPI_Intercomm_create", 0, "comm", false},
	{"MPI_Intercomm_create_from_groups", 6, "errhandler", false},
	{"MPI_Intercomm_merge", 0, "comm", false},
	{"MPI_Group_compare", 0, "", false},
	{"MPI_Group_difference", 0, "", false},
	{"MPI_Group_excl", 0, "", false},
	{"MPI_Group_free", 0, "", false},
	{"MPI_Group_from_session_pset", 0, "session", false},
	{"MPI_Group_incl", 0, "", false},
	{"MPI_Group_intersection", 0, "", false},
	{"MPI_Group_range_excl", 0, "", false},
	{"MPI_Group_range_incl", 0, "", false},
	{"MPI_Group_rank", 0, "", false},
	{"MPI_Group_size", 0, "", false},
	{"MPI_Group_translate_ranks", 0, "", false},
	{"MPI_Group_union", 0, "", false},
	{"MPI_Cart_coords", 0, "comm", false},
	{"MPI_Cart_create", 0, "comm", false},
	{"MPI_Cart_get", 0, "comm", false},
	{"MPI_Cart_map", 0, "comm", false},
	{"MPI_Cart_rank", 0, "comm", false},
	{"MPI_Cart_shift", 0, "comm", false},
	{"MPI_Cart_sub", 0, "comm", false},
	{"MPI_Cartdim_get", 0, "comm", false},
	{"MPI_Dims_create", 0, "", false},
	{"MPI_Dist_graph_create", 0, "comm", false},
	{"MPI_Dist_graph_create_adjacent", 0, "comm", false},
	{"MPI_Dist_graph_neighbors", 0, "comm", false},
	{"MPI_Dist_graph_neighbors_count", 0, "comm", false},
	{"MPI_Graph_create", 0, "comm", false},
	{"MPI_Graph_get", 0, "comm", false},
	{"MPI_Graph_map", 0, "comm", false},
	{"MPI_Graph_neighbors", 0, "comm", false},
	{"MPI_Graph_neighbors_count", 0, "comm", false},
	{"MPI_Graphdims_get", 0, "comm", false},
	{"MPI_Topo_test", 0, "comm", false},
	{"MPI_Address", 0, "", false},
	{"MPI_Aint_add", 0, "", false},
	{"MPI_Aint_diff", 0, "", false},
	{"MPI_Get_address", 0, "", false},
	{"MPI_Pack", 6, "comm", false},
	{"MPI_Pack_c", 6, "comm", false},
	{"MPI_Pack_external", 0, "", false},
	{"MPI_Pack_external_c", 0, "", false},
	{"MPI_Pack_external_size", 0, "", false},
	{"MPI_Pack_external_size_c", 0, "", false},
	{"MPI_Pack_size", 2, "comm", false},
	{"MPI_Pack_size_c", 2, "comm", false},
	{"MPI_Type_commit", 0, "", false},
	{"MPI_Type_contiguous", 0, "", false},
	{"MPI_Type_contiguous_c", 0, "", false},
	{"MPI_Type_create_darray", 0, "", false},
	{"MPI_Type_create_darray_c", 0, "", false},
	{"MPI_Type_create_f90_complex", 0, "", false},
	{"MPI_Type_create_f90_integer", 0, "", false},
	{"MPI_Type_create_f90_real", 0, "", false},
	{"MPI_Type_create_hindexed", 0, "", false},
	{"MPI_Type_create_hindexed_c", 0, "", false},
	{"MPI_Type_create_hindexed_block", 0, "", false},
	{"MPI_Type_create_hindexed_block_c", 0, "", false},
	{"MPI_Type_create_hvector", 0, "", false},
	{"MPI_Type_create_hvector_c", 0, "", false},
	{"MPI_Type_create_indexed_block", 0, "", false},
	{"MPI_Type_create_indexed_block_c", 0, "", false},
	{"MPI_Type_create_resized", 0, "", false},
	{"MPI_Type_create_resized_c", 0, "", false},
	{"MPI_Type_create_struct", 0, "", false},
	{"MPI_Type_create_struct_c", 0, "", false},
	{"MPI_Type_create_subarray", 0, "", false},
	{"MPI_Type_create_subarray_c", 0, "", false},
	{"MPI_Type_dup", 0, "", false},
	{"MPI_Type_extent", 0, "", false},
	{"MPI_Type_free", 0, "", false},
	{"MPI_Type_get_contents", 0, "", false},
	{"MPI_Type_get_contents_c", 0, "", false},
	{"MPI_Type_get_envelope", 0, "", false},
	{"MPI_Type_get_envelope_c", 0, "", false},
	{"MPI_Type_get_extent", 0, "", false},
	{"MPI_Type_get_extent_c", 0, "", false},
	{"MPI_Type_get_extent_x", 0, "", false},
	{"MPI_Type_get_name", 0, "", false},
	{"MPI_Type_get_true_extent", 0, "", false},
	{"MPI_Type_get_true_extent_c", 0, "", false},
	{"MPI_Type_get_true_extent_x", 0, "", false},
	{"MPI_Type_get_value_index", 0, "", false},
	{"MPI_Type_hindexed", 0, "", false},
	{"MPI_Type_hvector", 0, "", false},
	{"MPI_Type_indexed", 0, "", false},
	{"MPI_Type_indexed_c", 0, "", false},
	{"MPI_Type_lb", 0, "", false},
	{"MPI_Type_match_size", 0, "", false},
	{"MPI_Type_set_name", 0, "", false},
	{"MPI_Type_size", 0, "", false},
	{"MPI_Type_size_c", 0, "", false},
	{"MPI_Type_size_x", 0, "", false},
	{"MPI_Type_struct", 0, "", false},
	{"MPI_Type_ub", 0, "", false},
	{"MPI_Type_vector", 0, "", false},
	{"MPI_Type_vector_c", 0, "", false},
	{"MPI_Unpack", 6, "comm", false},
	{"MPI_Unpack_c", 6, "comm", false},
	{"MPI_Unpack_external", 0, "", false},
	{"MPI_Unpack_external_c", 0, "", false},
	{"MPI_T_category_changed", 0, "", false},
	{"MPI_T_category_get_categories", 0, "", false},
	{"MPI_T_category_get_cvars", 0, "", false},
	{"MPI_T_category_get_events", 0, "", false},
	{"MPI_T_category_get_index", 0, "", false},
	{"MPI_T_category_get_info", 0, "", false},
	{"MPI_T_category_get_num", 0, "", false},
	{"MPI_T_category_get_num_events", 0, "", false},
	{"MPI_T_category_get_pvars", 0, "", false},
	{"MPI_T_cvar_get_index", 0, "", false},
	{"MPI_T_cvar_get_info", 0, "", false},
	{"MPI_T_cvar_get_num", 0, "", false},
	{"MPI_T_cvar_handle_alloc", 0, "", false},
	{"MPI_T_cvar_handle_free", 0, "", false},
	{"MPI_T_cvar_read", 0, "", false},
	{"MPI_T_cvar_write", 0, "", false},
	{"MPI_T_enum_get_info", 0, "", false},
	{"MPI_T_enum_get_item", 0, "", false},
	{"MPI_T_event_callback_get_info", 0, "", false},
	{"MPI_T_event_callback_set_info", 0, "", false},
	{"MPI_T_event_copy", 0, "", false},
	{"MPI_T_event_get_index", 0, "", false},
	{"MPI_T_event_get_info", 0, "", false},
	{"MPI_T_event_get_num", 0, "", false},
	{"MPI_T_event_get_source", 0, "", false},
	{"MPI_T_event_get_timestamp", 0, "", false},
	{"MPI_T_event_handle_alloc", 0, "", false},
	{"MPI_T_event_handle_free", 0, "", false},
	{"MPI_T_event_handle_get_info", 0, "", false},
	{"MPI_T_event_handle_set_info", 0, "", false},
	{"MPI_T_event_read", 0, "", false},
	{"MPI_T_event_register_callback", 0, "", false},
	{"MPI_T_event_set_dropped_handler", 0, "", false},
	{"MPI_T_finalize", 0, "", false},
	{"MPI_T_init_thread", 0, "", false},
	{"MPI_T_pvar_get_index", 0, "", false},
	{"MPI_T_pvar_get_info", 0, "", false},
	{"MPI_T_pvar_get_num", 0, "", false},
	{"MPI_T_pvar_handle_alloc", 0, "", false},
	{"MPI_T_pvar_handle_free", 0, "", false},
	{"MPI_T_pvar_read", 0, "", false},
	{"MPI_T_pvar_readreset", 0, "", false},
	{"MPI_T_pvar_reset", 0, "", false},
	{"MPI_T_pvar_session_create", 0, "", false},
	{"MPI_T_pvar_session_free", 0, "", false},
	{"MPI_T_pvar_start", 0, "", false},
	{"MPI_T_pvar_stop", 0, "", false},
	{"MPI_T_pvar_write", 0, "", false},
	{"MPI_T_source_get_info", 0, "", false},
	{"MPI_T_source_get_num", 0, "", false},
	{"MPI_T_source_get_timestamp", 0, "", false},
	{"MPI_Abi_get_fortran_booleans", 0, "", false},
	{"MPI_Abi_get_fortran_info", 0, "", false},
	{"MPI_Abi_get_info", 0, "", false},
	{"MPI_Abi_get_version", 0, "", false},
	{"MPI_Abi_set_fortran_booleans", 0, "", false},
	{"MPI_Abi_set_fortran_info", 0, "", false},
	{"MPI_Abort", 0, "", false},
	{"MPI_Alloc_mem", 0, "", false},
	{"MPI_Finalize", 0, "", false},
	{"MPI_Finalized", 0, "", false},
	{"MPI_Free_mem", 0, "", false},
	{"MPI_Get_hw_resource_info", 0, "", false},
	{"MPI_Get_library_version", 0, "", false},
	{"MPI_Get_processor_name", 0, "", false},
	{"MPI_Get_version", 0, "", false},
	{"MPI_Init", 0, "", false},
	{"MPI_Init_thread", 0, "", false},
	{"MPI_Initialized", 0, "", false},
	{"MPI_Is_thread_main", 0, "", false},
	{"MPI_Pcontrol", 0, "", false},
	{"MPI_Query_thread", 0, "", false},
	{"MPI_Session_finalize", 0, "*session", false},
	{"MPI_Session_get_info", 0, "session", false},
	{"MPI_Session_get_nth_pset", 0, "session", false},
	{"MPI_Session_get_num_psets", 0, "session", false},
	{"MPI_Session_get_pset_info", 0, "session", false},
	{"MPI_Session_init", 1, "errhandler", false},
	{"MPI_Wtick", 0, "", false},
	{"MPI_Wtime", 0, "", false},
	{"MPI_File_close", 0, "*file", false},
	{"MPI_File_delete", 0, "no file", false},
	{"MPI_File_get_amode", 0, "file", false},
	{"MPI_File_get_atomicity", 0, "file", false},
	{"MPI_File_get_byte_offset", 0, "file", false},
	{"MPI_File_get_group", 0, "file", false},
	{"MPI_File_get_info", 0, "file", false},
	{"MPI_File_get_position", 0, "file", false},
	{"MPI_File_get_position_shared", 0, "file", false},
	{"MPI_File_get_size", 0, "file", false},
	{"MPI_File_get_type_extent", 0, "file", false},
	{"MPI_File_get_type_extent_c", 0, "file", false},
	{"MPI_File_get_view", 0, "file", false},
	{"MPI_File_iread", 0, "file", false},
	{"MPI_File_iread_c", 0, "file", false},
	{"MPI_File_iread_all", 0, "file", false},
	{"MPI_File_iread_all_c", 0, "file", false},
	{"MPI_File_iread_at", 0, "file", false},
	{"MPI_File_iread_at_c", 0, "file", false},
	{"MPI_File_iread_at_all", 0, "file", false},
	{"MPI_File_iread_at_all_c", 0, "file", false},
	{"MPI_File_iread_shared", 0, "file", false},
	{"MPI_File_iread_shared_c", 0, "file", false},
	{"MPI_File_iwrite", 0, "file", false},
	{"MPI_File_iwrite_c", 0, "file", false},
	{"MPI_File_iwrite_all", 0, "file", false},
	{"MPI_File_iwrite_all_c", 0, "file", false},
	{"MPI_File_iwrite_at", 0, "file", false},
	{"MPI_File_iwrite_at_c", 0, "file", false},
	{"MPI_File_iwrite_at_all", 0, "file", false},
	{"MPI_File_iwrite_at_all_c", 0, "file", false},
	{"MPI_File_iwrite_shared", 0, "file", false},
	{"MPI_File_iwrite_shared_c", 0, "file", false},
	{"MPI_File_open", 0, "no file", false},
	{"MPI_File_preallocate", 0, "file", false},
	{"MPI_File_read", 0, "file", false},
	{"MPI_File_read_c", 0, "file", false},
	{"MPI_File_read_all", 0, "file", false},
	{"MPI_File_read_all_c", 0, "file", false},
	{"MPI_File_read_all_begin", 0, "file", false},
	{"MPI_File_read_all_begin_c", 0, "file", false},
	{"MPI_File_read_all_end", 0, "file", false},
	{"MPI_File_read_at", 0, "file", false},
	{"MPI_File_read_at_c", 0, "file", false},
	{"MPI_File_read_at_all", 0, "file", false},
	{"MPI_File_read_at_all_c", 0, "file", false},
	{"MPI_File_read_at_all_begin", 0, "file", false},
	{"MPI_File_read_at_all_begin_c", 0, "file", false},
	{"MPI_File_read_at_all_end", 0, "file", false},
	{"MPI_File_read_ordered", 0, "file", false},
	{"MPI_File_read_ordered_c", 0, "file", false},
	{"MPI_File_read_ordered_begin", 0, "file", false},
	{"MPI_File_read_ordered_begin_c", 0, "file", false},
	{"MPI_File_read_ordered_end", 0, "file", false},
	{"MPI_File_read_shared", 0, "file", false},
	{"MPI_File_read_shared_c", 0, "file", false},
	{"MPI_File_seek", 0, "file", false},
	{"MPI_File_seek_shared", 0, "file", false},
	{"MPI_File_set_atomicity", 0, "file", false},
	{"MPI_File_set_info", 0, "file", false},
	{"MPI_File_set_size", 0, "file", false},
	{"MPI_File_set_view", 0, "file", false},
	{"MPI_File_sync", 0, "file", false},
	{"MPI_File_write", 0, "file", false},
	{"MPI_File_write_c", 0, "file", false},
	{"MPI_File_write_all", 0, "file", false},
	{"MPI_File_write_all_c", 0, "file", false},
	{"MPI_File_write_all_begin", 0, "file", false},
	{"MPI_File_write_all_begin_c", 0, "file", false},
	{"MPI_File_write_all_end", 0, "file", false},
	{"MPI_File_write_at", 0, "file", false},
	{"MPI_File_write_at_c", 0, "file", false},
	{"MPI_File_write_at_all", 0, "file", false},
	{"MPI_File_write_at_all_c", 0, "file", false},
	{"MPI_File_write_at_all_begin", 0, "file", false},
	{"MPI_File_write_at_all_begin_c", 0, "file", false},
	{"MPI_File_write_at_all_end", 0, "file", false},
	{"MPI_File_write_ordered", 0, "file", false},
	{"MPI_File_write_ordered_c", 0, "file", false},
	{"MPI_File_write_ordered_begin", 0, "file", false},
	{"MPI_File_write_ordered_begin_c", 0, "file", false},
	{"MPI_File_write_ordered_end", 0, "file", false},
	{"MPI_File_write_shared", 0, "file", false},
	{"MPI_File_write_shared_c", 0, "file", false},
	{"MPI_Register_datarep", 0, "no file", false},
	{"MPI_Register_datarep_c", 0, "no file", false},
	{"MPI_File_call_errhandler", 0, "file", false},
	{"MPI_File_create_errhandler", 0, "", false},
	{"MPI_File_get_errhandler", 0, "file", false},
	{"MPI_File_set_errhandler", 0, "file", false},
	{"MPI_Bsend", 5, "comm", false},
	{"MPI_Bsend_c", 5, "comm", false},
	{"MPI_Bsend_init", 5, "comm", false},
	{"MPI_Bsend_init_c", 5, "comm", false},
	{"MPI_Buffer_attach", 0, "", false},
	{"MPI_Buffer_attach_c", 0, "", false},
	{"MPI_Buffer_detach", 0, "", false},
	{"MPI_Buffer_detach_c", 0, "", false},
	{"MPI_Buffer_flush", 0, "", false},
	{"MPI_Buffer_iflush", 0, "", false},
	{"MPI_Comm_attach_buffer", 0, "comm", false},
	{"MPI_Comm_attach_buffer_c", 0, "comm", false},
	{"MPI_Comm_detach_buffer", 0, "comm", false},
	{"MPI_Comm_detach_buffer_c", 0, "comm", false},
	{"MPI_Comm_flush_buffer", 0, "comm", false},
	{"MPI_Comm_iflush_buffer", 0, "comm", false},
	{"MPI_Ibsend", 5, "comm", false},
	{"MPI_Ibsend_c", 5, "comm", false},
	{"MPI_Improbe", 2, "comm", false},
	{"MPI_Imrecv", 3, "*message", false},
	{"MPI_Imrecv_c", 3, "*message", false},
	{"MPI_Iprobe", 2, "comm", false},
	{"MPI_Irecv", 5, "comm", false},
	{"MPI_Irecv_c", 5, "comm", false},
	{"MPI_Irsend", 5, "comm", false},
	{"MPI_Irsend_c", 5, "comm", false},
	{"MPI_Isend", 5, "comm", false},
	{"MPI_Isend_c", 5, "comm", false},
	{"MPI_Isendrecv", 10, "comm", false},
	{"MPI_Isendrecv_c", 10, "comm", false},
	{"MPI_Isendrecv_replace", 7, "comm", false},
	{"MPI_Isendrecv_replace_c", 7, "comm", false},
	{"MPI_Issend", 5, "comm", false},
	{"MPI_Issend_c", 5, "comm", false},
	{"MPI_Mprobe", 2, "comm", false},
	{"MPI_Mrecv", 3, "*message", false},
	{"MPI_Mrecv_c", 3, "*message", false},
	{"MPI_Probe", 2, "comm", false},
	{"MPI_Recv", 5, "comm", false},
	{"MPI_Recv_c", 5, "comm", false},
	{"MPI_Recv_init", 5, "comm", false},
	{"MPI_Recv_init_c", 5, "comm", false},
	{"MPI_Rsend", 5, "comm", false},
	{"MPI_Rsend_c", 5, "comm", false},
	{"MPI_Rsend_init", 5, "comm", false},
	{"MPI_Rsend_init_c", 5, "comm", false},
	{"MPI_Send", 5, "comm", false},
	{"MPI_Send_c", 5, "comm", false},
	{"MPI_Send_init", 5, "comm", false},
	{"MPI_Send_init_c", 5, "comm", false},
	{"MPI_Sendrecv", 10, "comm", false},
	{"MPI_Sendrecv_c", 10, "comm", false},
	{"MPI_Sendrecv_replace", 7, "comm", false},
	{"MPI_Sendrecv_replace_c", 7, "comm", false},
	{"MPI_Session_attach_buffer", 0, "session", false},
	{"MPI_Session_attach_buffer_c", 0, "session", false},
	{"MPI_Session_detach_buffer", 0, "session", false},
	{"MPI_Session_detach_buffer_c", 0, "session", false},
	{"MPI_Session_flush_buffer", 0, "session", false},
	{"MPI_Session_iflush_buffer", 0, "session", false},
	{"MPI_Ssend", 5, "comm", false},
	{"MPI_Ssend_c", 5, "comm", false},
	{"MPI_Ssend_init", 5, "comm", false},
	{"MPI_Ssend_init_c", 5, "comm", false},
	{"MPI_Parrived", 0, "", false},
	{"MPI_Pready", 0, "", false},
	{"MPI_Pready_list", 0, "", false},
	{"MPI_Pready_range", 0, "", false},
	{"MPI_Precv_init", 6, "comm", false},
	{"MPI_Psend_init", 6, "comm", false},
	{"MPI_Cancel", 0, "", false},
	{"MPI_Grequest_complete", 0, "", false},
	{"MPI_Grequest_start", 0, "", false},
	{"MPI_Request_free", 0, "", false},
	{"MPI_Request_get_status", 0, "", false},
	{"MPI_Request_get_status_all", 0, "", false},
	{"MPI_Request_get_status_any", 0, "", false},
	{"MPI_Request_get_status_some", 0, "", false},
	{"MPI_Start", 0, "", false},
	{"MPI_Startall", 0, "", false},
	{"MPI_Test", 0, "", false},
	{"MPI_Testall", 0, "", false},
	{"MPI_Testany", 0, "", false},
	{"MPI_Testsome", 0, "", false},
	{"MPI_Wait", 0, "", false},
	{"MPI_Waitall", 0, "", false},
	{"MPI_Waitany", 0, "", false},
	{"MPI_Waitsome", 0, "", false},
	{"MPI_Get_count", 0, "", false},
	{"MPI_Get_count_c", 0, "", false},
	{"MPI_Get_elements", 0, "", false},
	{"MPI_Get_elements_c", 0, "", false},
	{"MPI_Get_elements_x", 0, "", false},
	{"MPI_Status_c2f", 0, "", false},
	{"MPI_Status_c2f08", 0, "", false},
	{"MPI_Status_f082c", 0, "", false},
	{"MPI_Status_f082f", 0, "", false},
	{"MPI_Status_f2c", 0, "", false},
	{"MPI_Status_f2f08", 0, "", false},
	{"MPI_Status_get_error", 0, "", false},
	{"MPI_Status_get_source", 0, "", false},
	{"MPI_Status_get_tag", 0, "", false},
	{"MPI_Status_set_cancelled", 0, "", false},
	{"MPI_Status_set_elements", 0, "", false},
	{"MPI_Status_set_elements_c", 0, "", false},
	{"MPI_Status_set_elements_x", 0, "", false},
	{"MPI_Status_set_error", 0, "", false},
	{"MPI_Status_set_source", 0, "", false},
	{"MPI_Status_set_tag", 0, "", false},
	{"MPI_Test_cancelled", 0, "", false},
	{"MPIX_Allreduce_enqueue", 5, "comm", false},
	{"MPIX_Allreduce_enqueue_c", 5, "comm", false},
	{"MPIX_Async_get_state", 0, "", false},
	{"MPIX_Async_spawn", 0, "", false},
	{"MPIX_Async_start", 0, "", false},
	{"MPIX_Comm_agree", 0, "comm", false},
	{"MPIX_Comm_create_errhandler_x", 0, "", false},
	{"MPIX_Comm_failure_ack", 0, "comm", false},
	{"MPIX_Comm_failure_get_acked", 0, "comm", false},
	{"MPIX_Comm_get_failed", 0, "comm", false},
	{"MPIX_Comm_get_stream", 0, "comm", false},
	{"MPIX_Comm_revoke", 0, "comm", false},
	{"MPIX_Comm_shrink", 0, "comm", false},
	{"MPIX_Comm_test_threadcomm", 0, "comm", false},
	{"MPIX_Delete_error_class", 0, "", false},
	{"MPIX_Delete_error_code", 0, "", false},
	{"MPIX_Delete_error_string", 0, "", false},
	{"MPIX_File_create_errhandler_x", 0, "", false},
	{"MPIX_GPU_query_support", 0, "", false},
	{"MPIX_Grequest_class_allocate", 0, "", false},
	{"MPIX_Grequest_class_create", 0, "", false},
	{"MPIX_Grequest_start", 0, "", false},
	{"MPIX_Info_set_hex", 0, "", false},
	{"MPIX_Irecv_enqueue", 5, "comm", false},
	{"MPIX_Irecv_enqueue_c", 5, "comm", false},
	{"MPIX_Isend_enqueue", 5, "comm", false},
	{"MPIX_Isend_enqueue_c", 5, "comm", false},
	{"MPIX_Op_create_x", 0, "", false},
	{"MPIX_Query_cuda_support", 0, "", false},
	{"MPIX_Query_hip_support", 0, "", false},
	{"MPIX_Query_ze_support", 0, "", false},
	{"MPIX_Recv_enqueue", 5, "comm", false},
	{"MPIX_Recv_enqueue_c", 5, "comm", false},
	{"MPIX_Request_is_complete", 0, "", false},
	{"MPIX_Send_enqueue", 5, "comm", false},
	{"MPIX_Send_enqueue_c", 5, "comm", false},
	{"MPIX_Session_create_errhandler_x", 0, "", false},
	{"MPIX_Start_progress_thread", 0, "", false},
	{"MPIX_Stop_progress_thread", 0, "", false},
	{"MPIX_Stream_comm_create", 0, "comm", false},
	{"MPIX_Stream_comm_create_multiplex", 0, "comm", false},
	{"MPIX_Stream_create", 0, "", false},
	{"MPIX_Stream_free", 0, "", false},
	{"MPIX_Stream_irecv", 5, "comm", false},
	{"MPIX_Stream_irecv_c", 5, "comm", false},
	{"MPIX_Stream_isend", 5, "comm", false},
	{"MPIX_Stream_isend_c", 5, "comm", false},
	{"MPIX_Stream_progress", 0, "", false},
	{"MPIX_Stream_recv", 5, "comm", false},
	{"MPIX_Stream_recv_c", 5, "comm", false},
	{"MPIX_Stream_send", 5, "comm", false},
	{"MPIX_Stream_send_c", 5, "comm", false},
	{"MPIX_Threadcomm_finish", 0, "comm", false},
	{"MPIX_Threadcomm_free", 0, "*comm", false},
	{"MPIX_Threadcomm_init", 0, "comm", false},
	{"MPIX_Threadcomm_start", 0, "comm", false},
	{"MPIX_Type_iov", 0, "", false},
	{"MPIX_Type_iov_len", 0, "", false},
	{"MPIX_Wait_enqueue", 0, "", false},
	{"MPIX_Waitall_enqueue", 0, "", false},
	{"MPIX_Win_create_errhandler_x", 0, "", false},
	{"MPII_Comm_get_attr", 0, "comm", false},
	{"MPII_Comm_set_attr", 0, "comm", false},
	{"MPII_Errhandler_set_cxx", 0, "", false},
	{"MPII_Grequest_set_lang_f77", 0, "", false},
	{"MPII_Keyval_set_proxy", 0, "", false},
	{"MPII_Op_set_cxx", 0, "", false},
	{"MPII_Type_get_attr", 0, "", false},
	{"MPII_Type_set_attr", 0, "", false},
	{"MPII_Win_get_attr", 0, "win", false},
	{"MPII_Win_set_attr", 0, "win", false},
	{"MPIR_Dup_fn", 0, "", false},
	{"MPIR_Err_create_code", 0, "", false},
	{"MPIR_Err_return_comm", 0, "", false},
	{"MPIR_Err_return_comm_create_from_group", 0, "", false},
	{"MPIR_Err_return_group", 0, "", false},
	{"MPIR_Err_return_session", 0, "", false},
	{"MPIR_Err_return_session_init", 0, "", false},
	{"MPIR_Err_return_win", 0, "", false},
	{"QMPI_Get_calling_address", 0, "", false},
	{"QMPI_Get_function", 0, "", false},
	{"QMPI_Get_tool_storage", 0, "", false},
	{"QMPI_Register_function", 0, "", false},
	{"QMPI_Register_tool_name", 0, "", false},
	{"QMPI_Register_tool_storage", 0, "", false},
	{"MPI_Comm_c2f", 0, "comm", false},
	{"MPI_Comm_f2c", 0, "", false},
	{"MPI_Comm_fromint", 0, "", false},
	{"MPI_Comm_toint", 0, "comm", false},
	{"MPI_Errhandler_c2f", 0, "", false},
	{"MPI_Errhandler_f2c", 0, "", false},
	{"MPI_Errhandler_fromint", 0, "", false},
	{"MPI_Errhandler_toint", 0, "", false},
	{"MPI_File_c2f", 0, "file", false},
	{"MPI_File_f2c", 0, "", false},
	{"MPI_File_fromint", 0, "", false},
	{"MPI_File_toint", 0, "file", false},
	{"MPI_Group_c2f", 0, "", false},
	{"MPI_Group_f2c", 0, "", false},
	{"MPI_Group_fromint", 0, "", false},
	{"MPI_Group_toint", 0, "", false},
	{"MPI_Info_c2f", 0, "", false},
	{"MPI_Info_f2c", 0, "", false},
	{"MPI_Info_fromint", 0, "", false},
	{"MPI_Info_toint", 0, "", false},
	{"MPI_Message_c2f", 0, "message", false},
	{"MPI_Message_f2c", 0, "", false},
	{"MPI_Message_fromint", 0, "", false},
	{"MPI_Message_toint", 0, "message", false},
	{"MPI_Op_c2f", 0, "", false},
	{"MPI_Op_f2c", 0, "", false},
	{"MPI_Op_toint", 0, "", false},
	{"MPI_Request_c2f", 0, "", false},
	{"MPI_Request_f2c", 0, "", false},
	{"MPI_Request_fromint", 0, "", false},
	{"MPI_Request_toint", 0, "", false},
	{"MPI_Session_c2f", 0, "session", false},
	{"MPI_Session_f2c", 0, "", false},
	{"MPI_Session_fromint", 0, "", false},
	{"MPI_Session_toint", 0, "session", false},
	{"MPI_Type_c2f", 0, "", false},
	{"MPI_Type_f2c", 0, "", false},
	{"MPI_Type_fromint", 0, "", false},
	{"MPI_Type_toint", 0, "", false},
	{"MPI_Win_c2f", 0, "win", false},
	{"MPI_Win_f2c", 0, "", false},
	{"MPI_Win_fromint", 0, "", false},
	{"MPI_Win_toint", 0, "win", false},
	{"MPI_Attr_delete", 0, "comm", false},
	{"MPI_Attr_get", 0, "comm", false},
	{"MPI_Attr_put", 0, "comm", false},
	{"MPI_Comm_create_keyval", 0, "", false},
	{"MPI_Comm_delete_attr", 0, "comm", false},
	{"MPI_Comm_free_keyval", 0, "", false},
	{"MPI_Comm_get_attr", 0, "comm", false},
	{"MPI_Comm_set_attr", 0, "comm", false},
	{"MPI_Keyval_create", 0, "", false},
	{"MPI_Keyval_free", 0, "", false},
	{"MPI_Type_create_keyval", 0, "", false},
	{"MPI_Type_delete_attr", 0, "", false},
	{"MPI_Type_free_keyval", 0, "", false},
	{"MPI_Type_get_attr", 0, "", false},
	{"MPI_Type_set_attr", 0, "", false},
	{"MPI_Add_error_class", 0, "", false},
	{"MPI_Add_error_code", 0, "", false},
	{"MPI_Add_error_string", 0, "", false},
	{"MPI_Comm_call_errhandler", 0, "comm", false},
	{"MPI_Comm_create_errhandler", 0, "", false},
	{"MPI_Comm_get_errhandler", 0, "comm", false},
	{"MPI_Comm_set_errhandler", 0, "comm", false},
	{"MPI_Errhandler_create", 0, "", false},
	{"MPI_Errhandler_free", 0, "", false},
	{"MPI_Errhandler_get", 0, "comm", false},
	{"MPI_Errhandler_set", 0, "comm", false},
	{"MPI_Error_class", 0, "", false},
	{"MPI_Error_string", 0, "", false},
	{"MPI_Remove_error_class", 0, "", false},
	{"MPI_Remove_error_code", 0, "", false},
	{"MPI_Remove_error_string", 0, "", false},
	{"MPI_Session_call_errhandler", 0, "session", false},
	{"MPI_Session_create_errhandler", 0, "", false},
	{"MPI_Session_get_errhandler", 0, "session", false},
	{"MPI_Session_set_errhandler", 0, "session", false},
	{"MPI_Info_create", 0, "", false},
	{"MPI_Info_create_env", 0, "", false},
	{"MPI_Info_delete", 0, "", false},
	{"MPI_Info_dup", 0, "", false},
	{"MPI_Info_free", 0, "", false},
	{"MPI_Info_get", 0, "", false},
	{"MPI_Info_get_nkeys", 0, "", false},
	{"MPI_Info_get_nthkey", 0, "", false},
	{"MPI_Info_get_string", 0, "", false},
	{"MPI_Info_get_valuelen", 0, "", false},
	{"MPI_Info_set", 0, "", false},
	{"shmrun_ckpt_require", 0, "", false},
	{"shmrun_ckpt_register", 0, "", false},
	{"shmrun_ckpt_register_replicated", 0, "", false},
	{"shmrun_ckpt_register_list", 0, "", false},
	{"shmrun_ckpt_register_distributed", 0, "", false},
	{"shmrun_ckpt_restore", 0, "", false},
	{"shmrun_ckpt_point", 0, "", false},
	{"shmrun_ckpt_save", 0, "", false},
	{"shmrun_ckpt_requested", 0, "", false},
	{"MPI_Accumulate", 8, "win", false},
	{"MPI_Accumulate_c", 8, "win", false},
	{"MPI_Compare_and_swap", 6, "win", false},
	{"MPI_Fetch_and_op", 6, "win", false},
	{"MPI_Get", 7, "win", false},
	{"MPI_Get_c", 7, "win", false},
	{"MPI_Get_accumulate", 11, "win", false},
	{"MPI_Get_accumulate_c", 11, "win", false},
	{"MPI_Put", 7, "win", false},
	{"MPI_Put_c", 7, "win", false},
	{"MPI_Raccumulate", 8, "win", false},
	{"MPI_Raccumulate_c", 8, "win", false},
	{"MPI_Rget", 7, "win", false},
	{"MPI_Rget_c", 7, "win", false},
	{"MPI_Rget_accumulate", 11, "win", false},
	{"MPI_Rget_accumulate_c", 11, "win", false},
	{"MPI_Rput", 7, "win", false},
	{"MPI_Rput_c", 7, "win", false},
	{"MPI_Win_allocate", 3, "comm", false},
	{"MPI_Win_allocate_c", 3, "comm", false},
	{"MPI_Win_allocate_shared", 3, "comm", false},
	{"MPI_Win_allocate_shared_c", 3, "comm", false},
	{"MPI_Win_attach", 0, "win", false},
	{"MPI_Win_complete", 0, "win", false},
	{"MPI_Win_create", 4, "comm", false},
	{"MPI_Win_create_c", 4, "comm", false},
	{"MPI_Win_create_dynamic", 1, "comm", false},
	{"MPI_Win_detach", 0, "win", false},
	{"MPI_Win_fence", 1, "win", false},
	{"MPI_Win_flush", 1, "win", false},
	{"MPI_Win_flush_all", 0, "win", false},
	{"MPI_Win_flush_local", 1, "win", false},
	{"MPI_Win_flush_local_all", 0, "win", false},
	{"MPI_Win_free", 0, "*win", false},
	{"MPI_Win_get_group", 0, "win", false},
	{"MPI_Win_get_info", 0, "win", false},
	{"MPI_Win_get_name", 0, "win", false},
	{"MPI_Win_lock", 3, "win", false},
	{"MPI_Win_lock_all", 1, "win", false},
	{"MPI_Win_post", 2, "win", false},
	{"MPI_Win_set_info", 0, "win", false},
	{"MPI_Win_set_name", 0, "win", false},
	{"MPI_Win_shared_query", 0, "win", false},
	{"MPI_Win_shared_query_c", 0, "win", false},
	{"MPI_Win_start", 2, "win", false},
	{"MPI_Win_sync", 0, "win", false},
	{"MPI_Win_test", 0, "win", false},
	{"MPI_Win_unlock", 1, "win", false},
	{"MPI_Win_unlock_all", 0, "win", false},
	{"MPI_Win_wait", 0, "win", false},
	{"MPI_Win_create_keyval", 0, "", false},
	{"MPI_Win_delete_attr", 0, "win", false},
	{"MPI_Win_free_keyval", 0, "", false},
	{"MPI_Win_get_attr", 0, "win", false},
	{"MPI_Win_set_attr", 0, "win", false},
	{"MPI_Win_call_errhandler", 0, "win", false},
	{"MPI_Win_create_errhandler", 0, "", false},
	{"MPI_Win_get_errhandler", 0, "win", false},
	{"MPI_Win_set_errhandler", 0, "win", false},
}

var servers = [len(entries)]func(a *arguments){
	0: func(a *arguments) {
		c := commOf(a[6])
		x := allgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Allgather", &x)
	},
	1: func(a *arguments) {
		c := commOf(a[6])
		x := allgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Allgather_c", &x)
	},
	2: func(a *arguments) {
		c := commOf(a[6])
		x := allgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Iallgather", &x, nil, refTo(a[7], false, "request"))
	},
	3: func(a *arguments) {
		c := commOf(a[6])
		x := allgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Iallgather_c", &x, nil, refTo(a[7], false, "request"))
	},
	4: func(a *arguments) {
		c := commOf(a[6])
		x := allgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Allgather_init", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	5: func(a *arguments) {
		c := commOf(a[6])
		x := allgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Allgather_init_c", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	6: func(a *arguments) {
		c := commOf(a[7])
		x := allgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, c)
		c.run("MPI_Allgatherv", &x)
	},
	7: func(a *arguments) {
		c := commOf(a[7])
		x := allgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, c)
		c.run("MPI_Allgatherv_c", &x)
	},
	8: func(a *arguments) {
		c := commOf(a[7])
		x := allgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, c)
		c.start("MPI_Iallgatherv", &x, nil, refTo(a[8], false, "request"))
	},
	9: func(a *arguments) {
		c := commOf(a[7])
		x := allgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, c)
		c.start("MPI_Iallgatherv_c", &x, nil, refTo(a[8], false, "request"))
	},
	10: func(a *arguments) {
		c := commOf(a[7])
		x := allgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, c)
		c.persist("MPI_Allgatherv_init", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	11: func(a *arguments) {
		c := commOf(a[7])
		x := allgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, c)
		c.persist("MPI_Allgatherv_init_c", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	12: func(a *arguments) {
		c := commOf(a[5])
		x := allreduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Allreduce", &x)
	},
	13: func(a *arguments) {
		c := commOf(a[5])
		x := allreduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Allreduce_c", &x)
	},
	14: func(a *arguments) {
		c := commOf(a[5])
		x := allreduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Iallreduce", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	15: func(a *arguments) {
		c := commOf(a[5])
		x := allreduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Iallreduce_c", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	16: func(a *arguments) {
		c := commOf(a[5])
		x := allreduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Allreduce_init", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	17: func(a *arguments) {
		c := commOf(a[5])
		x := allreduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Allreduce_init_c", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	18: func(a *arguments) {
		c := commOf(a[6])
		x := alltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Alltoall", &x)
	},
	19: func(a *arguments) {
		c := commOf(a[6])
		x := alltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Alltoall_c", &x)
	},
	20: func(a *arguments) {
		c := commOf(a[6])
		x := alltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Ialltoall", &x, nil, refTo(a[7], false, "request"))
	},
	21: func(a *arguments) {
		c := commOf(a[6])
		x := alltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Ialltoall_c", &x, nil, refTo(a[7], false, "request"))
	},
	22: func(a *arguments) {
		c := commOf(a[6])
		x := alltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Alltoall_init", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	23: func(a *arguments) {
		c := commOf(a[6])
		x := alltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Alltoall_init_c", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	24: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), false, "recvcounts"}, displacements: array{address(a[6]), false, "rdispls"}}, c)
		c.run("MPI_Alltoallv", &x)
	},
	25: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), true, "recvcounts"}, displacements: array{address(a[6]), true, "rdispls"}}, c)
		c.run("MPI_Alltoallv_c", &x)
	},
	26: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), false, "recvcounts"}, displacements: array{address(a[6]), false, "rdispls"}}, c)
		c.start("MPI_Ialltoallv", &x, nil, refTo(a[9], false, "request"))
	},
	27: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), true, "recvcounts"}, displacements: array{address(a[6]), true, "rdispls"}}, c)
		c.start("MPI_Ialltoallv_c", &x, nil, refTo(a[9], false, "request"))
	},
	28: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), false, "recvcounts"}, displacements: array{address(a[6]), false, "rdispls"}}, c)
		c.persist("MPI_Alltoallv_init", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	29: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), true, "recvcounts"}, displacements: array{address(a[6]), true, "rdispls"}}, c)
		c.persist("MPI_Alltoallv_init_c", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	30: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), false, "sendcounts"}, array{address(a[2]), false, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), false, "recvcounts"}, array{address(a[6]), false, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.run("MPI_Alltoallw", &x)
	},
	31: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), true, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), true, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.run("MPI_Alltoallw_c", &x)
	},
	32: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), false, "sendcounts"}, array{address(a[2]), false, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), false, "recvcounts"}, array{address(a[6]), false, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.start("MPI_Ialltoallw", &x, nil, refTo(a[9], false, "request"))
	},
	33: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), true, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), true, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.start("MPI_Ialltoallw_c", &x, nil, refTo(a[9], false, "request"))
	},
	34: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), false, "sendcounts"}, array{address(a[2]), false, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), false, "recvcounts"}, array{address(a[6]), false, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.persist("MPI_Alltoallw_init", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	35: func(a *arguments) {
		c := commOf(a[8])
		x := alltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), true, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), true, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.persist("MPI_Alltoallw_init_c", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	36: func(a *arguments) { c := commOf(a[0]); x := barrier(c); c.run("MPI_Barrier", &x) },
	37: func(a *arguments) {
		c := commOf(a[0])
		x := barrier(c)
		c.start("MPI_Ibarrier", &x, nil, refTo(a[1], false, "request"))
	},
	38: func(a *arguments) {
		c := commOf(a[0])
		x := barrier(c)
		c.persist("MPI_Barrier_init", &x, nil, hintsOf(a[1]), refTo(a[2], false, "request"))
	},
	39: func(a *arguments) {
		c := commOf(a[4])
		x := bcast(data{address(a[0]), a[1], a[2], "buffer"}, a[3], c)
		c.run("MPI_Bcast", &x)
	},
	40: func(a *arguments) {
		c := commOf(a[4])
		x := bcast(data{address(a[0]), a[1], a[2], "buffer"}, a[3], c)
		c.run("MPI_Bcast_c", &x)
	},
	41: func(a *arguments) {
		c := commOf(a[4])
		x := bcast(data{address(a[0]), a[1], a[2], "buffer"}, a[3], c)
		c.start("MPI_Ibcast", &x, nil, refTo(a[5], false, "request"))
	},
	42: func(a *arguments) {
		c := commOf(a[4])
		x := bcast(data{address(a[0]), a[1], a[2], "buffer"}, a[3], c)
		c.start("MPI_Ibcast_c", &x, nil, refTo(a[5], false, "request"))
	},
	43: func(a *arguments) {
		c := commOf(a[4])
		x := bcast(data{address(a[0]), a[1], a[2], "buffer"}, a[3], c)
		c.persist("MPI_Bcast_init", &x, nil, hintsOf(a[5]), refTo(a[6], false, "request"))
	},
	44: func(a *arguments) {
		c := commOf(a[4])
		x := bcast(data{address(a[0]), a[1], a[2], "buffer"}, a[3], c)
		c.persist("MPI_Bcast_init_c", &x, nil, hintsOf(a[5]), refTo(a[6], false, "request"))
	},
	45: func(a *arguments) {
		c := commOf(a[5])
		x := exscan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Exscan", &x)
	},
	46: func(a *arguments) {
		c := commOf(a[5])
		x := exscan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Exscan_c", &x)
	},
	47: func(a *arguments) {
		c := commOf(a[5])
		x := exscan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Iexscan", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	48: func(a *arguments) {
		c := commOf(a[5])
		x := exscan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Iexscan_c", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	49: func(a *arguments) {
		c := commOf(a[5])
		x := exscan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Exscan_init", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	50: func(a *arguments) {
		c := commOf(a[5])
		x := exscan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Exscan_init_c", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	51: func(a *arguments) {
		c := commOf(a[7])
		x := gather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.run("MPI_Gather", &x)
	},
	52: func(a *arguments) {
		c := commOf(a[7])
		x := gather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.run("MPI_Gather_c", &x)
	},
	53: func(a *arguments) {
		c := commOf(a[7])
		x := gather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.start("MPI_Igather", &x, nil, refTo(a[8], false, "request"))
	},
	54: func(a *arguments) {
		c := commOf(a[7])
		x := gather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.start("MPI_Igather_c", &x, nil, refTo(a[8], false, "request"))
	},
	55: func(a *arguments) {
		c := commOf(a[7])
		x := gather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.persist("MPI_Gather_init", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	56: func(a *arguments) {
		c := commOf(a[7])
		x := gather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.persist("MPI_Gather_init_c", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	57: func(a *arguments) {
		c := commOf(a[8])
		x := gatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, a[7], c)
		c.run("MPI_Gatherv", &x)
	},
	58: func(a *arguments) {
		c := commOf(a[8])
		x := gatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, a[7], c)
		c.run("MPI_Gatherv_c", &x)
	},
	59: func(a *arguments) {
		c := commOf(a[8])
		x := gatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, a[7], c)
		c.start("MPI_Igatherv", &x, nil, refTo(a[9], false, "request"))
	},
	60: func(a *arguments) {
		c := commOf(a[8])
		x := gatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, a[7], c)
		c.start("MPI_Igatherv_c", &x, nil, refTo(a[9], false, "request"))
	},
	61: func(a *arguments) {
		c := commOf(a[8])
		x := gatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, a[7], c)
		c.persist("MPI_Gatherv_init", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	62: func(a *arguments) {
		c := commOf(a[8])
		x := gatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, a[7], c)
		c.persist("MPI_Gatherv_init_c", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	63: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAllgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Neighbor_allgather", &x)
	},
	64: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAllgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Neighbor_allgather_c", &x)
	},
	65: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAllgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Ineighbor_allgather", &x, nil, refTo(a[7], false, "request"))
	},
	66: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAllgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Ineighbor_allgather_c", &x, nil, refTo(a[7], false, "request"))
	},
	67: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAllgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Neighbor_allgather_init", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	68: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAllgather(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Neighbor_allgather_init_c", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	69: func(a *arguments) {
		c := commOf(a[7])
		x := neighborAllgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, c)
		c.run("MPI_Neighbor_allgatherv", &x)
	},
	70: func(a *arguments) {
		c := commOf(a[7])
		x := neighborAllgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, c)
		c.run("MPI_Neighbor_allgatherv_c", &x)
	},
	71: func(a *arguments) {
		c := commOf(a[7])
		x := neighborAllgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, c)
		c.start("MPI_Ineighbor_allgatherv", &x, nil, refTo(a[8], false, "request"))
	},
	72: func(a *arguments) {
		c := commOf(a[7])
		x := neighborAllgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, c)
		c.start("MPI_Ineighbor_allgatherv_c", &x, nil, refTo(a[8], false, "request"))
	},
	73: func(a *arguments) {
		c := commOf(a[7])
		x := neighborAllgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), false, "recvcounts"}, displacements: array{address(a[5]), false, "displs"}}, c)
		c.persist("MPI_Neighbor_allgatherv_init", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	74: func(a *arguments) {
		c := commOf(a[7])
		x := neighborAllgatherv(data{address(a[0]), a[1], a[2], "sendbuf"}, blocks{data: data{address(a[3]), 0, a[6], "recvbuf"}, counts: array{address(a[4]), true, "recvcounts"}, displacements: array{address(a[5]), true, "displs"}}, c)
		c.persist("MPI_Neighbor_allgatherv_init_c", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	75: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAlltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Neighbor_alltoall", &x)
	},
	76: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAlltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.run("MPI_Neighbor_alltoall_c", &x)
	},
	77: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAlltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Ineighbor_alltoall", &x, nil, refTo(a[7], false, "request"))
	},
	78: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAlltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.start("MPI_Ineighbor_alltoall_c", &x, nil, refTo(a[7], false, "request"))
	},
	79: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAlltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Neighbor_alltoall_init", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	80: func(a *arguments) {
		c := commOf(a[6])
		x := neighborAlltoall(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, c)
		c.persist("MPI_Neighbor_alltoall_init_c", &x, nil, hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	81: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), false, "recvcounts"}, displacements: array{address(a[6]), false, "rdispls"}}, c)
		c.run("MPI_Neighbor_alltoallv", &x)
	},
	82: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), true, "recvcounts"}, displacements: array{address(a[6]), true, "rdispls"}}, c)
		c.run("MPI_Neighbor_alltoallv_c", &x)
	},
	83: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), false, "recvcounts"}, displacements: array{address(a[6]), false, "rdispls"}}, c)
		c.start("MPI_Ineighbor_alltoallv", &x, nil, refTo(a[9], false, "request"))
	},
	84: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), true, "recvcounts"}, displacements: array{address(a[6]), true, "rdispls"}}, c)
		c.start("MPI_Ineighbor_alltoallv_c", &x, nil, refTo(a[9], false, "request"))
	},
	85: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), false, "recvcounts"}, displacements: array{address(a[6]), false, "rdispls"}}, c)
		c.persist("MPI_Neighbor_alltoallv_init", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	86: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "sdispls"}}, blocks{data: data{address(a[4]), 0, a[7], "recvbuf"}, counts: array{address(a[5]), true, "recvcounts"}, displacements: array{address(a[6]), true, "rdispls"}}, c)
		c.persist("MPI_Neighbor_alltoallv_init_c", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	87: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), false, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), false, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.run("MPI_Neighbor_alltoallw", &x)
	},
	88: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), true, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), true, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.run("MPI_Neighbor_alltoallw_c", &x)
	},
	89: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), false, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), false, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.start("MPI_Ineighbor_alltoallw", &x, nil, refTo(a[9], false, "request"))
	},
	90: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), true, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), true, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.start("MPI_Ineighbor_alltoallw_c", &x, nil, refTo(a[9], false, "request"))
	},
	91: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), false, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), false, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.persist("MPI_Neighbor_alltoallw_init", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	92: func(a *arguments) {
		c := commOf(a[8])
		x := neighborAlltoallv(blocks{data{address(a[0]), 0, 0, "sendbuf"}, array{address(a[1]), true, "sendcounts"}, array{address(a[2]), true, "sdispls"}, array{address(a[3]), false, "sendtypes"}}, blocks{data{address(a[4]), 0, 0, "recvbuf"}, array{address(a[5]), true, "recvcounts"}, array{address(a[6]), true, "rdispls"}, array{address(a[7]), false, "recvtypes"}}, c)
		c.persist("MPI_Neighbor_alltoallw_init_c", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	93: func(a *arguments) { opCommutative(ops.get(a[0]), refTo(a[1], false, "commute")) },
	94: func(a *arguments) { opCreate(narrowCount, address(a[0]), a[1], refTo(a[2], false, "op")) },
	95: func(a *arguments) { opCreate(wideCount, address(a[0]), a[1], refTo(a[2], false, "op")) },
	96: func(a *arguments) { opFree(refTo(a[0], false, "op")) },
	98: func(a *arguments) {
		c := commOf(a[6])
		x := reduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), a[5], c)
		c.run("MPI_Reduce", &x)
	},
	99: func(a *arguments) {
		c := commOf(a[6])
		x := reduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), a[5], c)
		c.run("MPI_Reduce_c", &x)
	},
	100: func(a *arguments) {
		c := commOf(a[6])
		x := reduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), a[5], c)
		c.start("MPI_Ireduce", &x, ops.get(a[4]), refTo(a[7], false, "request"))
	},
	101: func(a *arguments) {
		c := commOf(a[6])
		x := reduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), a[5], c)
		c.start("MPI_Ireduce_c", &x, ops.get(a[4]), refTo(a[7], false, "request"))
	},
	102: func(a *arguments) {
		c := commOf(a[6])
		x := reduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), a[5], c)
		c.persist("MPI_Reduce_init", &x, ops.get(a[4]), hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	103: func(a *arguments) {
		c := commOf(a[6])
		x := reduce(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), a[5], c)
		c.persist("MPI_Reduce_init_c", &x, ops.get(a[4]), hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	104: func(a *arguments) {
		reduceLocal(address(a[0]), data{address(a[1]), a[2], a[3], "inoutbuf"}, ops.get(a[4]))
	},
	105: func(a *arguments) {
		reduceLocal(address(a[0]), data{address(a[1]), a[2], a[3], "inoutbuf"}, ops.get(a[4]))
	},
	106: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatter(address(a[0]), address(a[1]), array{address(a[2]), false, "recvcounts"}, types.get(a[3]), ops.get(a[4]), c)
		c.run("MPI_Reduce_scatter", &x)
	},
	107: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatter(address(a[0]), address(a[1]), array{address(a[2]), true, "recvcounts"}, types.get(a[3]), ops.get(a[4]), c)
		c.run("MPI_Reduce_scatter_c", &x)
	},
	108: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatter(address(a[0]), address(a[1]), array{address(a[2]), false, "recvcounts"}, types.get(a[3]), ops.get(a[4]), c)
		c.start("MPI_Ireduce_scatter", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	109: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatter(address(a[0]), address(a[1]), array{address(a[2]), true, "recvcounts"}, types.get(a[3]), ops.get(a[4]), c)
		c.start("MPI_Ireduce_scatter_c", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	110: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatter(address(a[0]), address(a[1]), array{address(a[2]), false, "recvcounts"}, types.get(a[3]), ops.get(a[4]), c)
		c.persist("MPI_Reduce_scatter_init", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	111: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatter(address(a[0]), address(a[1]), array{address(a[2]), true, "recvcounts"}, types.get(a[3]), ops.get(a[4]), c)
		c.persist("MPI_Reduce_scatter_init_c", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	112: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatterBlock(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Reduce_scatter_block", &x)
	},
	113: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatterBlock(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Reduce_scatter_block_c", &x)
	},
	114: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatterBlock(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Ireduce_scatter_block", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	115: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatterBlock(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Ireduce_scatter_block_c", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	116: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatterBlock(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Reduce_scatter_block_init", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	117: func(a *arguments) {
		c := commOf(a[5])
		x := reduceScatterBlock(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Reduce_scatter_block_init_c", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	118: func(a *arguments) {
		c := commOf(a[5])
		x := scan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Scan", &x)
	},
	119: func(a *arguments) {
		c := commOf(a[5])
		x := scan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.run("MPI_Scan_c", &x)
	},
	120: func(a *arguments) {
		c := commOf(a[5])
		x := scan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Iscan", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	121: func(a *arguments) {
		c := commOf(a[5])
		x := scan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.start("MPI_Iscan_c", &x, ops.get(a[4]), refTo(a[6], false, "request"))
	},
	122: func(a *arguments) {
		c := commOf(a[5])
		x := scan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Scan_init", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	123: func(a *arguments) {
		c := commOf(a[5])
		x := scan(address(a[0]), data{address(a[1]), a[2], a[3], "recvbuf"}, ops.get(a[4]), c)
		c.persist("MPI_Scan_init_c", &x, ops.get(a[4]), hintsOf(a[6]), refTo(a[7], false, "request"))
	},
	124: func(a *arguments) {
		c := commOf(a[7])
		x := scatter(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.run("MPI_Scatter", &x)
	},
	125: func(a *arguments) {
		c := commOf(a[7])
		x := scatter(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.run("MPI_Scatter_c", &x)
	},
	126: func(a *arguments) {
		c := commOf(a[7])
		x := scatter(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.start("MPI_Iscatter", &x, nil, refTo(a[8], false, "request"))
	},
	127: func(a *arguments) {
		c := commOf(a[7])
		x := scatter(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.start("MPI_Iscatter_c", &x, nil, refTo(a[8], false, "request"))
	},
	128: func(a *arguments) {
		c := commOf(a[7])
		x := scatter(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.persist("MPI_Scatter_init", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	129: func(a *arguments) {
		c := commOf(a[7])
		x := scatter(data{address(a[0]), a[1], a[2], "sendbuf"}, data{address(a[3]), a[4], a[5], "recvbuf"}, a[6], c)
		c.persist("MPI_Scatter_init_c", &x, nil, hintsOf(a[8]), refTo(a[9], false, "request"))
	},
	130: func(a *arguments) {
		c := commOf(a[8])
		x := scatterv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "displs"}}, data{address(a[4]), a[5], a[6], "recvbuf"}, a[7], c)
		c.run("MPI_Scatterv", &x)
	},
	131: func(a *arguments) {
		c := commOf(a[8])
		x := scatterv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "displs"}}, data{address(a[4]), a[5], a[6], "recvbuf"}, a[7], c)
		c.run("MPI_Scatterv_c", &x)
	},
	132: func(a *arguments) {
		c := commOf(a[8])
		x := scatterv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "displs"}}, data{address(a[4]), a[5], a[6], "recvbuf"}, a[7], c)
		c.start("MPI_Iscatterv", &x, nil, refTo(a[9], false, "request"))
	},
	133: func(a *arguments) {
		c := commOf(a[8])
		x := scatterv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "displs"}}, data{address(a[4]), a[5], a[6], "recvbuf"}, a[7], c)
		c.start("MPI_Iscatterv_c", &x, nil, refTo(a[9], false, "request"))
	},
	134: func(a *arguments) {
		c := commOf(a[8])
		x := scatterv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), false, "sendcounts"}, displacements: array{address(a[2]), false, "displs"}}, data{address(a[4]), a[5], a[6], "recvbuf"}, a[7], c)
		c.persist("MPI_Scatterv_init", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	135: func(a *arguments) {
		c := commOf(a[8])
		x := scatterv(blocks{data: data{address(a[0]), 0, a[3], "sendbuf"}, counts: array{address(a[1]), true, "sendcounts"}, displacements: array{address(a[2]), true, "displs"}}, data{address(a[4]), a[5], a[6], "recvbuf"}, a[7], c)
		c.persist("MPI_Scatterv_init_c", &x, nil, hintsOf(a[9]), refTo(a[10], false, "request"))
	},
	139: func(a *arguments) { commDisconnect("MPI_Comm_disconnect", refTo(a[0], false, "comm")) },
	140: func(a *arguments) { commGetParent(refTo(a[0], false, "parent")) },
	148: func(a *arguments) { commCompare(commOf(a[0]), commOf(a[1]), refTo(a[2], false, "result")) },
	149: func(a *arguments) { commCreate(commOf(a[0]), groups.get(a[1]), refTo(a[2], false, "newcomm")) },
	150: func(a *arguments) {
		commCreateFromGroup(groups.get(a[0]), stringAt(a[1], "stringtag"), hintsOf(a[2]), errhandlers.get(a[3]), refTo(a[4], false, "newcomm"))
	},
	151: func(a *arguments) {
		commCreateGroup(commOf(a[0]), groups.get(a[1]), a[2], refTo(a[3], false, "newcomm"))
	},
	152: func(a *arguments) { commDup(commOf(a[0]), refTo(a[1], false, "newcomm")) },
	153: func(a *arguments) { commDupWithInfo(commOf(a[0]), hintsOf(a[1]), refTo(a[2], false, "newcomm")) },
	154: func(a *arguments) { commFree(refTo(a[0], false, "comm")) },
	155: func(a *arguments) { commGetInfo(commOf(a[0]), refTo(a[1], false, "info_used")) },
	156: func(a *arguments) { (*comm).getName(commOf(a[0]), text(a[1]), refTo(a[2], false, "resultlen")) },
	157: func(a *arguments) { commGroup(commOf(a[0]), refTo(a[1], false, "group")) },
	158: func(a *arguments) {
		commIdup(commOf(a[0]), refTo(a[1], false, "newcomm"), refTo(a[2], false, "request"))
	},
	159: func(a *arguments) {
		commIdupWithInfo(commOf(a[0]), hintsOf(a[1]), refTo(a[2], false, "newcomm"), refTo(a[3], false, "request"))
	},
	160: func(a *arguments) { commRank(commOf(a[0]), refTo(a[1], false, "rank")) },
	161: func(a *arguments) { commRemoteGroup(commOf(a[0]), refTo(a[1], false, "group")) },
	162: func(a *arguments) { commRemoteSize(commOf(a[0]), refTo(a[1], false, "size")) },
	163: func(a *arguments) { (*comm).setHints(commOf(a[0]), hintsOf(a[1])) },
	164: func(a *arguments) { (*comm).setName(commOf(a[0]), stringAt(a[1], "comm_name")) },
	165: func(a *arguments) { commSize(commOf(a[0]), refTo(a[1], false, "size")) },
	166: func(a *arguments) { commSplit(commOf(a[0]), a[1], a[2], refTo(a[3], false, "newcomm")) },
	167: func(a *arguments) {
		commSplitType(commOf(a[0]), a[1], a[2], hintsOf(a[3]), refTo(a[4], false, "newcomm"))
	},
	168: func(a *arguments) { commTestInter(commOf(a[0]), refTo(a[1], false, "flag")) },
	169: func(a *arguments) {
		intercommCreate(commOf(a[0]), a[1], address(a[2]), a[3], a[4], refTo(a[5], false, "newintercomm"))
	},
	170: func(a *arguments) {
		intercommCreateFromGroups(groups.get(a[0]), a[1], address(a[2]), a[3], stringAt(a[4], "stringtag"), hintsOf(a[5]), errhandlers.get(a[6]), refTo(a[7], false, "newintercomm"))
	},
	171: func(a *arguments) { intercommMerge(commOf(a[0]), a[1], refTo(a[2], false, "newintracomm")) },
	172: func(a *arguments) { groupCompare(groups.get(a[0]), groups.get(a[1]), refTo(a[2], false, "result")) },
	173: func(a *arguments) {
		groupDifference(groups.get(a[0]), groups.get(a[1]), refTo(a[2], false, "newgroup"))
	},
	174: func(a *arguments) {
		groupExcl(groups.get(a[0]), a[1], array{address(a[2]), false, "ranks"}, refTo(a[3], false, "newgroup"))
	},
	175: func(a *arguments) { groupFree(refTo(a[0], false, "group")) },
	176: func(a *arguments) {
		groupFromPset(sessions.get(a[0]), stringAt(a[1], "pset_name"), refTo(a[2], false, "newgroup"))
	},
	177: func(a *arguments) {
		groupIncl(groups.get(a[0]), a[1], array{address(a[2]), false, "ranks"}, refTo(a[3], false, "newgroup"))
	},
	178: func(a *arguments) {
		groupIntersection(groups.get(a[0]), groups.get(a[1]), refTo(a[2], false, "newgroup"))
	},
	179: func(a *arguments) {
		groupRangeExcl(groups.get(a[0]), a[1], address(a[2]), refTo(a[3], false, "newgroup"))
	},
	180: func(a *arguments) {
		groupRangeIncl(groups.get(a[0]), a[1], address(a[2]), refTo(a[3], false, "newgroup"))
	},
	181: func(a *arguments) { groupRank(groups.get(a[0]), refTo(a[1], false, "rank")) },
	182: func(a *arguments) { groupSize(groups.get(a[0]), refTo(a[1], false, "size")) },
	183: func(a *arguments) {
		groupTranslate(groups.get(a[0]), a[1], array{address(a[2]), false, "ranks1"}, groups.get(a[3]), array{address(a[4]), false, "ranks2"})
	},
	184: func(a *arguments) { groupUnion(groups.get(a[0]), groups.get(a[1]), refTo(a[2], false, "newgroup")) },
	185: func(a *arguments) { cartCoords(commOf(a[0]), a[1], a[2], array{address(a[3]), false, "coords"}) },
	186: func(a *arguments) {
		cartCreate(commOf(a[0]), a[1], array{address(a[2]), false, "dims"}, array{address(a[3]), false, "periods"}, a[4], refTo(a[5], false, "comm_cart"))
	},
	187: func(a *arguments) {
		cartGet(commOf(a[0]), a[1], array{address(a[2]), false, "dims"}, array{address(a[3]), false, "periods"}, array{address(a[4]), false, "coords"})
	},
	188: func(a *arguments) {
		cartMap(commOf(a[0]), a[1], array{address(a[2]), false, "dims"}, array{address(a[3]), false, "periods"}, refTo(a[4], false, "newrank"))
	},
	189: func(a *arguments) {
		cartRank(commOf(a[0]), array{address(a[1]), false, "coords"}, refTo(a[2], false, "rank"))
	},
	190: func(a *arguments) {
		cartShift(commOf(a[0]), a[1], a[2], refTo(a[3], false, "rank_source"), refTo(a[4], false, "rank_dest"))
	},
	191: func(a *arguments) {
		cartSub(commOf(a[0]), array{address(a[1]), false, "remain_dims"}, refTo(a[2], false, "newcomm"))
	},
	192: func(a *arguments) { cartDims(commOf(a[0]), refTo(a[1], false, "ndims")) },
	193: func(a *arguments) { dimsCreate(a[0], a[1], array{address(a[2]), false, "dims"}) },
	194: func(a *arguments) {
		distGraphCreate(commOf(a[0]), a[1], array{address(a[2]), false, "sources"}, array{address(a[3]), false, "degrees"}, array{address(a[4]), false, "destinations"}, array{address(a[5]), false, "weights"}, hintsOf(a[6]), a[7], refTo(a[8], false, "comm_dist_graph"))
	},
	195: func(a *arguments) {
		distGraphCreateAdjacent(commOf(a[0]), a[1], array{address(a[2]), false, "sources"}, array{address(a[3]), false, "sourceweights"}, a[4], array{address(a[5]), false, "destinations"}, array{address(a[6]), false, "destweights"}, hintsOf(a[7]), a[8], refTo(a[9], false, "comm_dist_graph"))
	},
	196: func(a *arguments) {
		distGraphNeighbors(commOf(a[0]), a[1], array{address(a[2]), false, "sources"}, array{address(a[3]), false, "sourceweights"}, a[4], array{address(a[5]), false, "destinations"}, array{address(a[6]), false, "destweights"})
	},
	197: func(a *arguments) {
		distGraphCountNeighbors(commOf(a[0]), refTo(a[1], false, "indegree"), refTo(a[2], false, "outdegree"), refTo(a[3], false, "weighted"))
	},
	198: func(a *arguments) {
		graphCreate(commOf(a[0]), a[1], array{address(a[2]), false, "index"}, array{address(a[3]), false, "edges"}, a[4], refTo(a[5], false, "comm_graph"))
	},
	199: func(a *arguments) {
		graphGet(commOf(a[0]), a[1], a[2], array{address(a[3]), false, "index"}, array{address(a[4]), false, "edges"})
	},
	200: func(a *arguments) {
		graphMap(commOf(a[0]), a[1], array{address(a[2]), false, "index"}, array{address(a[3]), false, "edges"}, refTo(a[4], false, "newrank"))
	},
	201: func(a *arguments) { graphNeighbors(commOf(a[0]), a[1], a[2], array{address(a[3]), false, "neighbors"}) },
	202: func(a *arguments) { graphCountNeighbors(commOf(a[0]), a[1], refTo(a[2], false, "nneighbors")) },
	203: func(a *arguments) {
		graphDims(commOf(a[0]), refTo(a[1], false, "nnodes"), refTo(a[2], false, "nedges"))
	},
	204: func(a *arguments) { topoTest(commOf(a[0]), refTo(a[1], false, "status")) },
	209: func(a *arguments) {
		pack(data{address(a[0]), a[1], a[2], "inbuf"}, address(a[3]), a[4], refTo(a[5], false, "position"), commOf(a[6]))
	},
	210: func(a *arguments) {
		pack(data{address(a[0]), a[1], a[2], "inbuf"}, address(a[3]), a[4], refTo(a[5], true, "position"), commOf(a[6]))
	},
	211: func(a *arguments) {
		packExternal(stringAt(a[0], "datarep"), data{address(a[1]), a[2], a[3], "inbuf"}, address(a[4]), a[5], refTo(a[6], true, "position"))
	},
	212: func(a *arguments) {
		packExternal(stringAt(a[0], "datarep"), data{address(a[1]), a[2], a[3], "inbuf"}, address(a[4]), a[5], refTo(a[6], true, "position"))
	},
	213: func(a *arguments) {
		packExternalSize(stringAt(a[0], "datarep"), a[1], types.get(a[2]), refTo(a[3], true, "size"))
	},
	214: func(a *arguments) {
		packExternalSize(stringAt(a[0], "datarep"), a[1], types.get(a[2]), refTo(a[3], true, "size"))
	},
	215: func(a *arguments) { packSize(a[0], types.get(a[1]), commOf(a[2]), refTo(a[3], false, "size")) },
	216: func(a *arguments) { packSize(a[0], types.get(a[1]), commOf(a[2]), refTo(a[3], true, "size")) },
	217: func(a *arguments) { typeCommit(refTo(a[0], false, "datatype")) },
	218: func(a *arguments) { typeContiguous(false, a[0], types.get(a[1]), refTo(a[2], false, "newtype")) },
	219: func(a *arguments) { typeContiguous(true, a[0], types.get(a[1]), refTo(a[2], false, "newtype")) },
	220: func(a *arguments) {
		typeDarray(false, a[0], a[1], a[2], array{address(a[3]), false, "gsizes"}, array{address(a[4]), false, "distribs"}, array{address(a[5]), false, "dargs"}, array{address(a[6]), false, "psizes"}, a[7], types.get(a[8]), refTo(a[9], false, "newtype"))
	},
	221: func(a *arguments) {
		typeDarray(true, a[0], a[1], a[2], array{address(a[3]), true, "gsizes"}, array{address(a[4]), false, "distribs"}, array{address(a[5]), false, "dargs"}, array{address(a[6]), false, "psizes"}, a[7], types.get(a[8]), refTo(a[9], false, "newtype"))
	},
	222: func(a *arguments) { typeF90Complex(a[0], a[1], refTo(a[2], false, "newtype")) },
	223: func(a *arguments) { typeF90Integer(a[0], refTo(a[1], false, "newtype")) },
	224: func(a *arguments) { typeF90Real(a[0], a[1], refTo(a[2], false, "newtype")) },
	225: func(a *arguments) {
		typeHindexed(false, a[0], array{address(a[1]), false, "blocklengths"}, array{address(a[2]), true, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	226: func(a *arguments) {
		typeHindexed(true, a[0], array{address(a[1]), true, "blocklengths"}, array{address(a[2]), true, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	227: func(a *arguments) {
		typeHindexedBlock(false, a[0], a[1], array{address(a[2]), true, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	228: func(a *arguments) {
		typeHindexedBlock(true, a[0], a[1], array{address(a[2]), true, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	229: func(a *arguments) {
		typeHvector(false, a[0], a[1], a[2], types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	230: func(a *arguments) {
		typeHvector(true, a[0], a[1], a[2], types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	231: func(a *arguments) {
		typeIndexedBlock(false, a[0], a[1], array{address(a[2]), false, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	232: func(a *arguments) {
		typeIndexedBlock(true, a[0], a[1], array{address(a[2]), true, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	233: func(a *arguments) { typeResized(false, types.get(a[0]), a[1], a[2], refTo(a[3], false, "newtype")) },
	234: func(a *arguments) { typeResized(true, types.get(a[0]), a[1], a[2], refTo(a[3], false, "newtype")) },
	235: func(a *arguments) {
		typeStruct(false, a[0], array{address(a[1]), false, "blocklengths"}, array{address(a[2]), true, "displacements"}, array{address(a[3]), false, "types"}, refTo(a[4], false, "newtype"))
	},
	236: func(a *arguments) {
		typeStruct(true, a[0], array{address(a[1]), true, "blocklengths"}, array{address(a[2]), true, "displacements"}, array{address(a[3]), false, "types"}, refTo(a[4], false, "newtype"))
	},
	237: func(a *arguments) {
		typeSubarray(false, a[0], array{address(a[1]), false, "sizes"}, array{address(a[2]), false, "subsizes"}, array{address(a[3]), false, "starts"}, a[4], types.get(a[5]), refTo(a[6], false, "newtype"))
	},
	238: func(a *arguments) {
		typeSubarray(true, a[0], array{address(a[1]), true, "sizes"}, array{address(a[2]), true, "subsizes"}, array{address(a[3]), true, "starts"}, a[4], types.get(a[5]), refTo(a[6], false, "newtype"))
	},
	239: func(a *arguments) { typeDup(types.get(a[0]), refTo(a[1], false, "newtype")) },
	240: func(a *arguments) { typeOldExtent(types.get(a[0]), refTo(a[1], true, "extent")) },
	241: func(a *arguments) { typeFree(refTo(a[0], false, "datatype")) },
	242: func(a *arguments) {
		typeContents(types.get(a[0]), a[1], a[2], a[3], array{address(a[4]), false, "integers"}, array{address(a[5]), true, "addresses"}, array{address(a[6]), false, "datatypes"})
	},
	243: func(a *arguments) {
		typeLargeContents(types.get(a[0]), a[1], a[2], a[3], a[4], array{address(a[5]), false, "integers"}, array{address(a[6]), true, "addresses"}, array{address(a[7]), true, "large_counts"}, array{address(a[8]), false, "datatypes"})
	},
	244: func(a *arguments) {
		typeEnvelope(types.get(a[0]), refTo(a[1], false, "num_integers"), refTo(a[2], false, "num_addresses"), refTo(a[3], false, "num_datatypes"), refTo(a[4], false, "combiner"))
	},
	245: func(a *arguments) {
		typeLargeEnvelope(types.get(a[0]), refTo(a[1], true, "num_integers"), refTo(a[2], true, "num_addresses"), refTo(a[3], true, "num_large_counts"), refTo(a[4], true, "num_datatypes"), refTo(a[5], false, "combiner"))
	},
	246: func(a *arguments) { typeExtent(types.get(a[0]), refTo(a[1], true, "lb"), refTo(a[2], true, "extent")) },
	247: func(a *arguments) { typeExtent(types.get(a[0]), refTo(a[1], true, "lb"), refTo(a[2], true, "extent")) },
	248: func(a *arguments) { typeExtent(types.get(a[0]), refTo(a[1], true, "lb"), refTo(a[2], true, "extent")) },
	249: func(a *arguments) { (*dataType).getName(types.get(a[0]), text(a[1]), refTo(a[2], false, "resultlen")) },
	250: func(a *arguments) {
		typeTrueExtent(types.get(a[0]), refTo(a[1], true, "true_lb"), refTo(a[2], true, "true_extent"))
	},
	251: func(a *arguments) {
		typeTrueExtent(types.get(a[0]), refTo(a[1], true, "true_lb"), refTo(a[2], true, "true_extent"))
	},
	252: func(a *arguments) {
		typeTrueExtent(types.get(a[0]), refTo(a[1], true, "true_lb"), refTo(a[2], true, "true_extent"))
	},
	253: func(a *arguments) { typeValueIndex(types.get(a[0]), types.get(a[1]), refTo(a[2], false, "pair_type")) },
	254: func(a *arguments) {
		typeHindexed(false, a[0], array{address(a[1]), false, "blocklengths"}, array{address(a[2]), true, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	255: func(a *arguments) {
		typeHvector(false, a[0], a[1], a[2], types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	256: func(a *arguments) {
		typeIndexed(false, a[0], array{address(a[1]), false, "blocklengths"}, array{address(a[2]), false, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	257: func(a *arguments) {
		typeIndexed(true, a[0], array{address(a[1]), true, "blocklengths"}, array{address(a[2]), true, "displacements"}, types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	258: func(a *arguments) { typeLB(types.get(a[0]), refTo(a[1], true, "displacement")) },
	259: func(a *arguments) { typeMatchSize(a[0], a[1], refTo(a[2], false, "datatype")) },
	260: func(a *arguments) { (*dataType).setName(types.get(a[0]), stringAt(a[1], "type_name")) },
	261: func(a *arguments) { typeSize(types.get(a[0]), refTo(a[1], false, "size")) },
	262: func(a *arguments) { typeSize(types.get(a[0]), refTo(a[1], true, "size")) },
	263: func(a *arguments) { typeSize(types.get(a[0]), refTo(a[1], true, "size")) },
	264: func(a *arguments) {
		typeStruct(false, a[0], array{address(a[1]), false, "blocklengths"}, array{address(a[2]), true, "displacements"}, array{address(a[3]), false, "types"}, refTo(a[4], false, "newtype"))
	},
	265: func(a *arguments) { typeUB(types.get(a[0]), refTo(a[1], true, "displacement")) },
	266: func(a *arguments) {
		typeVector(false, a[0], a[1], a[2], types.get(a[3]), refTo(a[4], false, "newtype"))
	},
	267: func(a *arguments) { typeVector(true, a[0], a[1], a[2], types.get(a[3]), refTo(a[4], false, "newtype")) },
	268: func(a *arguments) {
		unpack(address(a[0]), a[1], refTo(a[2], false, "position"), data{address(a[3]), a[4], a[5], "outbuf"}, commOf(a[6]))
	},
	269: func(a *arguments) {
		unpack(address(a[0]), a[1], refTo(a[2], true, "position"), data{address(a[3]), a[4], a[5], "outbuf"}, commOf(a[6]))
	},
	270: func(a *arguments) {
		unpackExternal(stringAt(a[0], "datarep"), address(a[1]), a[2], refTo(a[3], true, "position"), data{address(a[4]), a[5], a[6], "outbuf"})
	},
	271: func(a *arguments) {
		unpackExternal(stringAt(a[0], "datarep"), address(a[1]), a[2], refTo(a[3], true, "position"), data{address(a[4]), a[5], a[6], "outbuf"})
	},
	329: func(a *arguments) { abort(address(a[0]), a[1]) },
	330: func(a *arguments) { allocMem(a[0], hintsOf(a[1]), refTo(a[2], true, "baseptr")) },
	331: func(a *arguments) { finalize() },
	333: func(a *arguments) { freeMem(address(a[0])) },
	334: func(a *arguments) { infoCreate(refTo(a[0], false, "hw_info")) },
	335: func(a *arguments) { libraryVersion(text(a[0]), refTo(a[1], false, "resultlen")) },
	336: func(a *arguments) { processorName(text(a[0]), refTo(a[1], false, "resultlen")) },
	338: func(a *arguments) { initWorld(address(a[0]), address(a[1])) },
	339: func(a *arguments) { initThread(address(a[0]), address(a[1]), a[2], refTo(a[3], false, "provided")) },
	343: func(a *arguments) { queryThread(refTo(a[0], false, "provided")) },
	344: func(a *arguments) { sessionFinalize(refTo(a[0], false, "session")) },
	345: func(a *arguments) { sessionGetInfo(sessions.get(a[0]), refTo(a[1], false, "info_used")) },
	346: func(a *arguments) {
		sessionNthPset(sessions.get(a[0]), hintsOf(a[1]), a[2], refTo(a[3], false, "pset_len"), text(a[4]))
	},
	347: func(a *arguments) {
		sessionCountPsets(sessions.get(a[0]), hintsOf(a[1]), refTo(a[2], false, "npset_names"))
	},
	348: func(a *arguments) {
		sessionPsetInfo(sessions.get(a[0]), stringAt(a[1], "pset_name"), refTo(a[2], false, "info"))
	},
	349: func(a *arguments) { sessionInit(hintsOf(a[0]), errhandlers.get(a[1]), refTo(a[2], false, "session")) },
	352: func(a *arguments) { fileClose(refTo(a[0], true, "fh")) },
	353: func(a *arguments) { fileDelete(stringAt(a[0], "filename"), hintsOf(a[1])) },
	354: func(a *arguments) { fileGetAmode(files.get(a[0]), refTo(a[1], false, "amode")) },
	355: func(a *arguments) { fileGetAtomicity(files.get(a[0]), refTo(a[1], false, "flag")) },
	356: func(a *arguments) { fileGetByteOffset(files.get(a[0]), a[1], refTo(a[2], true, "disp")) },
	357: func(a *arguments) { fileGetGroup(files.get(a[0]), refTo(a[1], false, "group")) },
	358: func(a *arguments) { fileGetInfo(files.get(a[0]), refTo(a[1], false, "info_used")) },
	359: func(a *arguments) { fileGetPosition(core.Individual, files.get(a[0]), refTo(a[1], true, "offset")) },
	360: func(a *arguments) { fileGetPosition(core.Shared, files.get(a[0]), refTo(a[1], true, "offset")) },
	361: func(a *arguments) { fileGetSize(files.get(a[0]), refTo(a[1], true, "size")) },
	362: func(a *arguments) { fileGetTypeExtent(files.get(a[0]), types.get(a[1]), refTo(a[2], true, "extent")) },
	363: func(a *arguments) { fileGetTypeExtent(files.get(a[0]), types.get(a[1]), refTo(a[2], true, "extent")) },
	364: func(a *arguments) {
		fileGetView(files.get(a[0]), refTo(a[1], true, "disp"), refTo(a[2], false, "etype"), refTo(a[3], false, "filetype"), text(a[4]))
	},
	365: func(a *arguments) {
		fileStart("MPI_File_iread", core.Read, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	366: func(a *arguments) {
		fileStart("MPI_File_iread_c", core.Read, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	367: func(a *arguments) {
		fileStart("MPI_File_iread_all", core.Read, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	368: func(a *arguments) {
		fileStart("MPI_File_iread_all_c", core.Read, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	369: func(a *arguments) {
		fileStartAt("MPI_File_iread_at", core.Read, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	370: func(a *arguments) {
		fileStartAt("MPI_File_iread_at_c", core.Read, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	371: func(a *arguments) {
		fileStartAt("MPI_File_iread_at_all", core.Read, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	372: func(a *arguments) {
		fileStartAt("MPI_File_iread_at_all_c", core.Read, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	373: func(a *arguments) {
		fileStart("MPI_File_iread_shared", core.Read, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	374: func(a *arguments) {
		fileStart("MPI_File_iread_shared_c", core.Read, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	375: func(a *arguments) {
		fileStart("MPI_File_iwrite", core.Write, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	376: func(a *arguments) {
		fileStart("MPI_File_iwrite_c", core.Write, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	377: func(a *arguments) {
		fileStart("MPI_File_iwrite_all", core.Write, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	378: func(a *arguments) {
		fileStart("MPI_File_iwrite_all_c", core.Write, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	379: func(a *arguments) {
		fileStartAt("MPI_File_iwrite_at", core.Write, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	380: func(a *arguments) {
		fileStartAt("MPI_File_iwrite_at_c", core.Write, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	381: func(a *arguments) {
		fileStartAt("MPI_File_iwrite_at_all", core.Write, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	382: func(a *arguments) {
		fileStartAt("MPI_File_iwrite_at_all_c", core.Write, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, refTo(a[5], false, "request"))
	},
	383: func(a *arguments) {
		fileStart("MPI_File_iwrite_shared", core.Write, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	384: func(a *arguments) {
		fileStart("MPI_File_iwrite_shared_c", core.Write, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, refTo(a[4], false, "request"))
	},
	385: func(a *arguments) {
		fileOpen(commOf(a[0]), stringAt(a[1], "filename"), a[2], hintsOf(a[3]), refTo(a[4], true, "fh"))
	},
	386: func(a *arguments) { filePreallocate(files.get(a[0]), a[1]) },
	387: func(a *arguments) {
		fileAccess("MPI_File_read", core.Read, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	388: func(a *arguments) {
		fileAccess("MPI_File_read_c", core.Read, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	389: func(a *arguments) {
		fileAccess("MPI_File_read_all", core.Read, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	390: func(a *arguments) {
		fileAccess("MPI_File_read_all_c", core.Read, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	391: func(a *arguments) {
		fileBegin("MPI_File_read_all_begin", core.Read, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	392: func(a *arguments) {
		fileBegin("MPI_File_read_all_begin_c", core.Read, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	393: func(a *arguments) {
		fileEnd(core.Read, individualTogether, files.get(a[0]), address(a[1]), statusFor(a[2]))
	},
	394: func(a *arguments) {
		fileAccessAt("MPI_File_read_at", core.Read, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	395: func(a *arguments) {
		fileAccessAt("MPI_File_read_at_c", core.Read, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	396: func(a *arguments) {
		fileAccessAt("MPI_File_read_at_all", core.Read, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	397: func(a *arguments) {
		fileAccessAt("MPI_File_read_at_all_c", core.Read, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	398: func(a *arguments) {
		fileBeginAt("MPI_File_read_at_all_begin", core.Read, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"})
	},
	399: func(a *arguments) {
		fileBeginAt("MPI_File_read_at_all_begin_c", core.Read, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"})
	},
	400: func(a *arguments) {
		fileEnd(core.Read, explicitTogether, files.get(a[0]), address(a[1]), statusFor(a[2]))
	},
	401: func(a *arguments) {
		fileAccess("MPI_File_read_ordered", core.Read, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	402: func(a *arguments) {
		fileAccess("MPI_File_read_ordered_c", core.Read, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	403: func(a *arguments) {
		fileBegin("MPI_File_read_ordered_begin", core.Read, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	404: func(a *arguments) {
		fileBegin("MPI_File_read_ordered_begin_c", core.Read, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	405: func(a *arguments) { fileEnd(core.Read, sharedInOrder, files.get(a[0]), address(a[1]), statusFor(a[2])) },
	406: func(a *arguments) {
		fileAccess("MPI_File_read_shared", core.Read, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	407: func(a *arguments) {
		fileAccess("MPI_File_read_shared_c", core.Read, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	408: func(a *arguments) { fileSeek("MPI_File_seek", core.Individual, files.get(a[0]), a[1], a[2]) },
	409: func(a *arguments) { fileSeek("MPI_File_seek_shared", core.Shared, files.get(a[0]), a[1], a[2]) },
	410: func(a *arguments) { fileSetAtomicity(files.get(a[0]), a[1]) },
	411: func(a *arguments) { fileSetInfo(files.get(a[0]), hintsOf(a[1])) },
	412: func(a *arguments) { fileSetSize(files.get(a[0]), a[1]) },
	413: func(a *arguments) {
		fileSetView(files.get(a[0]), a[1], types.get(a[2]), types.get(a[3]), stringAt(a[4], "datarep"), hintsOf(a[5]))
	},
	414: func(a *arguments) { fileSync(files.get(a[0])) },
	415: func(a *arguments) {
		fileAccess("MPI_File_write", core.Write, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	416: func(a *arguments) {
		fileAccess("MPI_File_write_c", core.Write, individualAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	417: func(a *arguments) {
		fileAccess("MPI_File_write_all", core.Write, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	418: func(a *arguments) {
		fileAccess("MPI_File_write_all_c", core.Write, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	419: func(a *arguments) {
		fileBegin("MPI_File_write_all_begin", core.Write, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	420: func(a *arguments) {
		fileBegin("MPI_File_write_all_begin_c", core.Write, individualTogether, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	421: func(a *arguments) {
		fileEnd(core.Write, individualTogether, files.get(a[0]), address(a[1]), statusFor(a[2]))
	},
	422: func(a *arguments) {
		fileAccessAt("MPI_File_write_at", core.Write, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	423: func(a *arguments) {
		fileAccessAt("MPI_File_write_at_c", core.Write, explicitAlone, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	424: func(a *arguments) {
		fileAccessAt("MPI_File_write_at_all", core.Write, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	425: func(a *arguments) {
		fileAccessAt("MPI_File_write_at_all_c", core.Write, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"}, statusFor(a[5]))
	},
	426: func(a *arguments) {
		fileBeginAt("MPI_File_write_at_all_begin", core.Write, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"})
	},
	427: func(a *arguments) {
		fileBeginAt("MPI_File_write_at_all_begin_c", core.Write, explicitTogether, files.get(a[0]), a[1], data{address(a[2]), a[3], a[4], "buf"})
	},
	428: func(a *arguments) {
		fileEnd(core.Write, explicitTogether, files.get(a[0]), address(a[1]), statusFor(a[2]))
	},
	429: func(a *arguments) {
		fileAccess("MPI_File_write_ordered", core.Write, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	430: func(a *arguments) {
		fileAccess("MPI_File_write_ordered_c", core.Write, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	431: func(a *arguments) {
		fileBegin("MPI_File_write_ordered_begin", core.Write, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	432: func(a *arguments) {
		fileBegin("MPI_File_write_ordered_begin_c", core.Write, sharedInOrder, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"})
	},
	433: func(a *arguments) {
		fileEnd(core.Write, sharedInOrder, files.get(a[0]), address(a[1]), statusFor(a[2]))
	},
	434: func(a *arguments) {
		fileAccess("MPI_File_write_shared", core.Write, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	435: func(a *arguments) {
		fileAccess("MPI_File_write_shared_c", core.Write, sharedAlone, files.get(a[0]), data{address(a[1]), a[2], a[3], "buf"}, statusFor(a[4]))
	},
	436: func(a *arguments) {
		registerDatarep(stringAt(a[0], "datarep"), address(a[1]), address(a[2]), address(a[3]), address(a[4]))
	},
	437: func(a *arguments) {
		registerDatarep(stringAt(a[0], "datarep"), address(a[1]), address(a[2]), address(a[3]), address(a[4]))
	},
	438: func(a *arguments) { fileCallErrhandler(address(a[0]), a[1]) },
	439: func(a *arguments) { errhandlerCreate(files.noun, address(a[0]), refTo(a[1], false, "errhandler")) },
	440: func(a *arguments) { fileGetErrhandler(address(a[0]), refTo(a[1], false, "errhandler")) },
	441: func(a *arguments) { fileSetErrhandler(address(a[0]), errhandlers.get(a[1])) },
	442: func(a *arguments) {
		send("MPI_Bsend", core.Buffered, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	443: func(a *arguments) {
		send("MPI_Bsend_c", core.Buffered, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	444: func(a *arguments) {
		sendInit("MPI_Bsend_init", core.Buffered, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	445: func(a *arguments) {
		sendInit("MPI_Bsend_init_c", core.Buffered, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	446: func(a *arguments) { processBuffer.attach(address(a[0]), a[1]) },
	447: func(a *arguments) { processBuffer.attach(address(a[0]), a[1]) },
	448: func(a *arguments) { processBuffer.detach(refTo(a[0], true, "buffer_addr"), refTo(a[1], false, "size")) },
	449: func(a *arguments) { processBuffer.detach(refTo(a[0], true, "buffer_addr"), refTo(a[1], true, "size")) },
	450: func(a *arguments) { processBuffer.flush() },
	451: func(a *arguments) { processBuffer.iflush(refTo(a[0], false, "request")) },
	452: func(a *arguments) { (*comm).attach(commOf(a[0]), address(a[1]), a[2]) },
	453: func(a *arguments) { (*comm).attach(commOf(a[0]), address(a[1]), a[2]) },
	454: func(a *arguments) {
		(*comm).detach(commOf(a[0]), refTo(a[1], true, "buffer_addr"), refTo(a[2], false, "size"))
	},
	455: func(a *arguments) {
		(*comm).detach(commOf(a[0]), refTo(a[1], true, "buffer_addr"), refTo(a[2], true, "size"))
	},
	456: func(a *arguments) { (*comm).flush(commOf(a[0])) },
	457: func(a *arguments) { (*comm).iflush(commOf(a[0]), refTo(a[1], false, "request")) },
	458: func(a *arguments) {
		isend("MPI_Ibsend", core.Buffered, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	459: func(a *arguments) {
		isend("MPI_Ibsend_c", core.Buffered, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	460: func(a *arguments) {
		improbe("MPI_Improbe", a[0], a[1], commOf(a[2]), refTo(a[3], false, "flag"), refTo(a[4], false, "message"), statusFor(a[5]))
	},
	461: func(a *arguments) {
		imrecv(data{address(a[0]), a[1], a[2], "buf"}, refTo(a[3], false, "message"), refTo(a[4], false, "request"))
	},
	462: func(a *arguments) {
		imrecv(data{address(a[0]), a[1], a[2], "buf"}, refTo(a[3], false, "message"), refTo(a[4], false, "request"))
	},
	463: func(a *arguments) {
		iprobe("MPI_Iprobe", a[0], a[1], commOf(a[2]), refTo(a[3], false, "flag"), statusFor(a[4]))
	},
	464: func(a *arguments) {
		irecv("MPI_Irecv", data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	465: func(a *arguments) {
		irecv("MPI_Irecv_c", data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	466: func(a *arguments) {
		isend("MPI_Irsend", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	467: func(a *arguments) {
		isend("MPI_Irsend_c", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	468: func(a *arguments) {
		isend("MPI_Isend", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	469: func(a *arguments) {
		isend("MPI_Isend_c", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	470: func(a *arguments) {
		isendrecv(data{address(a[0]), a[1], a[2], "sendbuf"}, a[3], a[4], data{address(a[5]), a[6], a[7], "recvbuf"}, a[8], a[9], commOf(a[10]), refTo(a[11], false, "request"))
	},
	471: func(a *arguments) {
		isendrecv(data{address(a[0]), a[1], a[2], "sendbuf"}, a[3], a[4], data{address(a[5]), a[6], a[7], "recvbuf"}, a[8], a[9], commOf(a[10]), refTo(a[11], false, "request"))
	},
	472: func(a *arguments) {
		isendrecvReplace(data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], a[5], a[6], commOf(a[7]), refTo(a[8], false, "request"))
	},
	473: func(a *arguments) {
		isendrecvReplace(data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], a[5], a[6], commOf(a[7]), refTo(a[8], false, "request"))
	},
	474: func(a *arguments) {
		isend("MPI_Issend", core.Synchronous, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	475: func(a *arguments) {
		isend("MPI_Issend_c", core.Synchronous, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	476: func(a *arguments) {
		mprobe("MPI_Mprobe", a[0], a[1], commOf(a[2]), refTo(a[3], false, "message"), statusFor(a[4]))
	},
	477: func(a *arguments) {
		mrecv("MPI_Mrecv", data{address(a[0]), a[1], a[2], "buf"}, refTo(a[3], false, "message"), statusFor(a[4]))
	},
	478: func(a *arguments) {
		mrecv("MPI_Mrecv_c", data{address(a[0]), a[1], a[2], "buf"}, refTo(a[3], false, "message"), statusFor(a[4]))
	},
	479: func(a *arguments) { probe("MPI_Probe", a[0], a[1], commOf(a[2]), statusFor(a[3])) },
	480: func(a *arguments) {
		recv("MPI_Recv", data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), statusFor(a[6]))
	},
	481: func(a *arguments) {
		recv("MPI_Recv_c", data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), statusFor(a[6]))
	},
	482: func(a *arguments) {
		recvInit("MPI_Recv_init", data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	483: func(a *arguments) {
		recvInit("MPI_Recv_init_c", data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	484: func(a *arguments) {
		send("MPI_Rsend", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	485: func(a *arguments) {
		send("MPI_Rsend_c", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	486: func(a *arguments) {
		sendInit("MPI_Rsend_init", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	487: func(a *arguments) {
		sendInit("MPI_Rsend_init_c", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	488: func(a *arguments) {
		send("MPI_Send", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	489: func(a *arguments) {
		send("MPI_Send_c", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	490: func(a *arguments) {
		sendInit("MPI_Send_init", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	491: func(a *arguments) {
		sendInit("MPI_Send_init_c", core.Standard, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	492: func(a *arguments) {
		sendrecv("MPI_Sendrecv", data{address(a[0]), a[1], a[2], "sendbuf"}, a[3], a[4], data{address(a[5]), a[6], a[7], "recvbuf"}, a[8], a[9], commOf(a[10]), statusFor(a[11]))
	},
	493: func(a *arguments) {
		sendrecv("MPI_Sendrecv_c", data{address(a[0]), a[1], a[2], "sendbuf"}, a[3], a[4], data{address(a[5]), a[6], a[7], "recvbuf"}, a[8], a[9], commOf(a[10]), statusFor(a[11]))
	},
	494: func(a *arguments) {
		sendrecvReplace(data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], a[5], a[6], commOf(a[7]), statusFor(a[8]))
	},
	495: func(a *arguments) {
		sendrecvReplace(data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], a[5], a[6], commOf(a[7]), statusFor(a[8]))
	},
	496: func(a *arguments) { (*session).attach(sessions.get(a[0]), address(a[1]), a[2]) },
	497: func(a *arguments) { (*session).attach(sessions.get(a[0]), address(a[1]), a[2]) },
	498: func(a *arguments) {
		(*session).detach(sessions.get(a[0]), refTo(a[1], true, "buffer_addr"), refTo(a[2], false, "size"))
	},
	499: func(a *arguments) {
		(*session).detach(sessions.get(a[0]), refTo(a[1], true, "buffer_addr"), refTo(a[2], true, "size"))
	},
	500: func(a *arguments) { (*session).flush(sessions.get(a[0])) },
	501: func(a *arguments) { (*session).iflush(sessions.get(a[0]), refTo(a[1], false, "request")) },
	502: func(a *arguments) {
		send("MPI_Ssend", core.Synchronous, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	503: func(a *arguments) {
		send("MPI_Ssend_c", core.Synchronous, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]))
	},
	504: func(a *arguments) {
		sendInit("MPI_Ssend_init", core.Synchronous, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	505: func(a *arguments) {
		sendInit("MPI_Ssend_init_c", core.Synchronous, data{address(a[0]), a[1], a[2], "buf"}, a[3], a[4], commOf(a[5]), refTo(a[6], false, "request"))
	},
	506: func(a *arguments) { parrived(address(a[0]), a[1], refTo(a[2], false, "flag")) },
	507: func(a *arguments) { pready(a[0], requests.get(a[1])) },
	508: func(a *arguments) { preadyList(a[0], array{address(a[1]), false, "partitions"}, requests.get(a[2])) },
	509: func(a *arguments) { preadyRange(a[0], a[1], requests.get(a[2])) },
	510: func(a *arguments) {
		precvInit(address(a[0]), a[1], a[2], types.get(a[3]), a[4], a[5], commOf(a[6]), hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	511: func(a *arguments) {
		psendInit(address(a[0]), a[1], a[2], types.get(a[3]), a[4], a[5], commOf(a[6]), hintsOf(a[7]), refTo(a[8], false, "request"))
	},
	512: func(a *arguments) { cancel(refTo(a[0], false, "request")) },
	513: func(a *arguments) { grequestComplete(requests.get(a[0])) },
	514: func(a *arguments) {
		grequestStart(address(a[0]), address(a[1]), address(a[2]), address(a[3]), refTo(a[4], false, "request"))
	},
	515: func(a *arguments) { requestFree(refTo(a[0], false, "request")) },
	516: func(a *arguments) { peek(address(a[0]), refTo(a[1], false, "flag"), statusFor(a[2])) },
	517: func(a *arguments) {
		testAll("MPI_Request_get_status_all", false, a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "flag"), statusesFor(a[3]))
	},
	518: func(a *arguments) {
		testAny("MPI_Request_get_status_any", false, a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "index"), refTo(a[3], false, "flag"), statusFor(a[4]))
	},
	519: func(a *arguments) {
		some("MPI_Request_get_status_some", progress.None, false, a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "outcount"), array{address(a[3]), false, "indices"}, statusesFor(a[4]))
	},
	520: func(a *arguments) { start(refTo(a[0], false, "request")) },
	521: func(a *arguments) { startAll(a[0], array{address(a[1]), false, "requests"}) },
	522: func(a *arguments) { test(refTo(a[0], false, "request"), refTo(a[1], false, "flag"), statusFor(a[2])) },
	523: func(a *arguments) {
		testAll("MPI_Testall", true, a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "flag"), statusesFor(a[3]))
	},
	524: func(a *arguments) {
		testAny("MPI_Testany", true, a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "index"), refTo(a[3], false, "flag"), statusFor(a[4]))
	},
	525: func(a *arguments) {
		some("MPI_Testsome", progress.None, true, a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "outcount"), array{address(a[3]), false, "indices"}, statusesFor(a[4]))
	},
	526: func(a *arguments) { wait("MPI_Wait", refTo(a[0], false, "request"), statusFor(a[1])) },
	527: func(a *arguments) {
		waitAll("MPI_Waitall", a[0], array{address(a[1]), false, "requests"}, statusesFor(a[2]))
	},
	528: func(a *arguments) {
		waitAny("MPI_Waitany", a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "index"), statusFor(a[3]))
	},
	529: func(a *arguments) {
		some("MPI_Waitsome", progress.One, true, a[0], array{address(a[1]), false, "requests"}, refTo(a[2], false, "outcount"), array{address(a[3]), false, "indices"}, statusesFor(a[4]))
	},
	530: func(a *arguments) { getCount(statusFrom(a[0]), types.get(a[1]), refTo(a[2], false, "count")) },
	531: func(a *arguments) { getCount(statusFrom(a[0]), types.get(a[1]), refTo(a[2], true, "count")) },
	532: func(a *arguments) { getElements(statusFrom(a[0]), types.get(a[1]), refTo(a[2], false, "count")) },
	533: func(a *arguments) { getElements(statusFrom(a[0]), types.get(a[1]), refTo(a[2], true, "count")) },
	534: func(a *arguments) { getElements(statusFrom(a[0]), types.get(a[1]), refTo(a[2], true, "count")) },
	535: func(a *arguments) { copyStatus(address(a[0]), address(a[1])) },
	536: func(a *arguments) { copyStatus(address(a[0]), address(a[1])) },
	537: func(a *arguments) { copyStatus(address(a[0]), address(a[1])) },
	538: func(a *arguments) { copyStatus(address(a[0]), address(a[1])) },
	539: func(a *arguments) { copyStatus(address(a[0]), address(a[1])) },
	540: func(a *arguments) { copyStatus(address(a[0]), address(a[1])) },
	541: func(a *arguments) { getField(errorField, statusFrom(a[0]), refTo(a[1], false, "error")) },
	542: func(a *arguments) { getField(sourceField, statusFrom(a[0]), refTo(a[1], false, "source")) },
	543: func(a *arguments) { getField(tagField, statusFrom(a[0]), refTo(a[1], false, "tag")) },
	544: func(a *arguments) { setCancelled(statusFor(a[0]), a[1]) },
	545: func(a *arguments) { setElements(statusFor(a[0]), types.get(a[1]), a[2]) },
	546: func(a *arguments) { setElements(statusFor(a[0]), types.get(a[1]), a[2]) },
	547: func(a *arguments) { setElements(statusFor(a[0]), types.get(a[1]), a[2]) },
	548: func(a *arguments) { setField(errorField, statusFor(a[0]), a[1]) },
	549: func(a *arguments) { setField(sourceField, statusFor(a[0]), a[1]) },
	550: func(a *arguments) { setField(tagField, statusFor(a[0]), a[1]) },
	551: func(a *arguments) { testCancelled(statusFrom(a[0]), refTo(a[1], false, "flag")) },
	566: func(a *arguments) { removeErrorClass(a[0]) },
	567: func(a *arguments) { removeErrorCode(a[0]) },
	568: func(a *arguments) { removeErrorString(a[0]) },
	579: func(a *arguments) {
		opCreateWithState(address(a[0]), address(a[1]), a[2], address(a[3]), refTo(a[4], false, "op"))
	},
	613: func(a *arguments) {
		(*comm).getAttributeIn(commOf(a[0]), a[1], refTo(a[2], true, "attribute_val"), refTo(a[3], false, "flag"), a[4])
	},
	614: func(a *arguments) { (*comm).setAttributeIn(commOf(a[0]), a[1], address(a[2]), a[3]) },
	616: func(a *arguments) { grequestUseFortran(requests.get(a[0])) },
	617: func(a *arguments) { keyvalSetProxies(a[0], address(a[1]), address(a[2])) },
	619: func(a *arguments) {
		(*dataType).getAttributeIn(types.get(a[0]), a[1], refTo(a[2], true, "attribute_val"), refTo(a[3], false, "flag"), a[4])
	},
	620: func(a *arguments) { (*dataType).setAttributeIn(types.get(a[0]), a[1], address(a[2]), a[3]) },
	621: func(a *arguments) {
		(*win).getAttributeIn(wins.get(a[0]), a[1], refTo(a[2], true, "attribute_val"), refTo(a[3], false, "flag"), a[4])
	},
	622: func(a *arguments) { (*win).setAttributeIn(wins.get(a[0]), a[1], address(a[2]), a[3]) },
	680: func(a *arguments) { (*comm).deleteAttribute(commOf(a[0]), a[1]) },
	681: func(a *arguments) {
		(*comm).getAttribute(commOf(a[0]), a[1], refTo(a[2], true, "attribute_val"), refTo(a[3], false, "flag"))
	},
	682: func(a *arguments) { (*comm).setAttribute(commOf(a[0]), a[1], address(a[2])) },
	683: func(a *arguments) {
		keyvalCreate(comms.noun, address(a[0]), address(a[1]), refTo(a[2], false, "comm_keyval"), address(a[3]))
	},
	684: func(a *arguments) { (*comm).deleteAttribute(commOf(a[0]), a[1]) },
	685: func(a *arguments) { keyvalFree(comms.noun, refTo(a[0], false, "comm_keyval")) },
	686: func(a *arguments) {
		(*comm).getAttribute(commOf(a[0]), a[1], refTo(a[2], true, "attribute_val"), refTo(a[3], false, "flag"))
	},
	687: func(a *arguments) { (*comm).setAttribute(commOf(a[0]), a[1], address(a[2])) },
	688: func(a *arguments) {
		keyvalCreate(comms.noun, address(a[0]), address(a[1]), refTo(a[2], false, "keyval"), address(a[3]))
	},
	689: func(a *arguments) { keyvalFree(comms.noun, refTo(a[0], false, "keyval")) },
	690: func(a *arguments) {
		keyvalCreate(types.noun, address(a[0]), address(a[1]), refTo(a[2], false, "type_keyval"), address(a[3]))
	},
	691: func(a *arguments) { (*dataType).deleteAttribute(types.get(a[0]), a[1]) },
	692: func(a *arguments) { keyvalFree(types.noun, refTo(a[0], false, "type_keyval")) },
	693: func(a *arguments) {
		(*dataType).getAttribute(types.get(a[0]), a[1], refTo(a[2], true, "attribute_val"), refTo(a[3], false, "flag"))
	},
	694: func(a *arguments) { (*dataType).setAttribute(types.get(a[0]), a[1], address(a[2])) },
	695: func(a *arguments) { addErrorClass(refTo(a[0], false, "errorclass")) },
	696: func(a *arguments) { addErrorCode(a[0], refTo(a[1], false, "errorcode")) },
	697: func(a *arguments) { addErrorString(a[0], stringAt(a[1], "string")) },
	698: func(a *arguments) { (*comm).callErrhandler(commOf(a[0]), a[1]) },
	699: func(a *arguments) { errhandlerCreate(comms.noun, address(a[0]), refTo(a[1], false, "errhandler")) },
	700: func(a *arguments) { (*comm).getErrhandler(commOf(a[0]), refTo(a[1], false, "errhandler")) },
	701: func(a *arguments) { (*comm).setErrhandler(commOf(a[0]), errhandlers.get(a[1])) },
	702: func(a *arguments) { errhandlerCreate(comms.noun, address(a[0]), refTo(a[1], false, "errhandler")) },
	703: func(a *arguments) { errhandlerFree(refTo(a[0], false, "errhandler")) },
	704: func(a *arguments) { (*comm).getErrhandler(commOf(a[0]), refTo(a[1], false, "errhandler")) },
	705: func(a *arguments) { (*comm).setErrhandler(commOf(a[0]), errhandlers.get(a[1])) },
	706: func(a *arguments) { errorClass(a[0], refTo(a[1], false, "errorclass")) },
	707: func(a *arguments) { errorString(a[0], text(a[1]), refTo(a[2], false, "resultlen")) },
	708: func(a *arguments) { removeErrorClass(a[0]) },
	709: func(a *arguments) { removeErrorCode(a[0]) },
	710: func(a *arguments) { removeErrorString(a[0]) },
	711: func(a *arguments) { (*session).callErrhandler(sessions.get(a[0]), a[1]) },
	712: func(a *arguments) { errhandlerCreate(sessions.noun, address(a[0]), refTo(a[1], false, "errhandler")) },
	713: func(a *arguments) { (*session).getErrhandler(sessions.get(a[0]), refTo(a[1], false, "errhandler")) },
	714: func(a *arguments) { (*session).setErrhandler(sessions.get(a[0]), errhandlers.get(a[1])) },
	715: func(a *arguments) { infoCreate(refTo(a[0], false, "info")) },
	716: func(a *arguments) { infoCreateEnv(a[0], address(a[1]), refTo(a[2], false, "info")) },
	717: func(a *arguments) { (*info).delete(infos.get(a[0]), stringAt(a[1], "key")) },
	718: func(a *arguments) { infoDup(infos.get(a[0]), refTo(a[1], false, "newinfo")) },
	719: func(a *arguments) { infoFree(refTo(a[0], false, "info")) },
	720: func(a *arguments) {
		infoGet(infos.get(a[0]), stringAt(a[1], "key"), a[2], text(a[3]), refTo(a[4], false, "flag"))
	},
	721: func(a *arguments) { infoCountKeys(infos.get(a[0]), refTo(a[1], false, "nkeys")) },
	722: func(a *arguments) { infoNthKey(infos.get(a[0]), a[1], text(a[2])) },
	723: func(a *arguments) {
		infoGetString(infos.get(a[0]), stringAt(a[1], "key"), refTo(a[2], false, "buflen"), text(a[3]), refTo(a[4], false, "flag"))
	},
	724: func(a *arguments) {
		infoValueLength(infos.get(a[0]), stringAt(a[1], "key"), refTo(a[2], false, "valuelen"), refTo(a[3], false, "flag"))
	},
	725: func(a *arguments) { infoSet(infos.get(a[0]), stringAt(a[1], "key"), stringAt(a[2], "value")) },
	726: func(a *arguments) { ckptRequire(stringAt(a[0], "name"), address(a[1]), a[2], types.get(a[3])) },
	727: func(a *arguments) {
		ckptRegister("shmrun_ckpt_register", perRank, stringAt(a[0], "name"), address(a[1]), a[2], types.get(a[3]))
	},
	728: func(a *arguments) {
		ckptRegister("shmrun_ckpt_register_replicated", replicated, stringAt(a[0], "name"), address(a[1]), a[2], types.get(a[3]))
	},
	729: func(a *arguments) {
		ckptRegisterList("shmrun_ckpt_register_list", stringAt(a[0], "name"), address(a[1]), a[2], refTo(a[3], false, "count"), types.get(a[4]))
	},
	730: func(a *arguments) {
		ckptRegisterDistributed("shmrun_ckpt_register_distributed", stringAt(a[0], "name"), address(a[1]), a[2], types.get(a[3]), a[4], array{address(a[5]), false, "dims"}, a[6], types.get(a[7]))
	},
	731: func(a *arguments) { ckptRestore(refTo(a[0], false, "restored")) },
	732: func(a *arguments) { ckptPoint() },
	733: func(a *arguments) { ckptSave() },
	734: func(a *arguments) { ckptRequested(refTo(a[0], false, "flag")) },
	735: func(a *arguments) {
		winAccumulate("MPI_Accumulate", data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), ops.get(a[7]), wins.get(a[8]))
	},
	736: func(a *arguments) {
		winAccumulate("MPI_Accumulate_c", data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), ops.get(a[7]), wins.get(a[8]))
	},
	737: func(a *arguments) {
		winCompareAndSwap(address(a[0]), address(a[1]), address(a[2]), types.get(a[3]), a[4], a[5], wins.get(a[6]))
	},
	738: func(a *arguments) {
		winFetchAndOp(address(a[0]), address(a[1]), types.get(a[2]), a[3], a[4], ops.get(a[5]), wins.get(a[6]))
	},
	739: func(a *arguments) {
		winGet("MPI_Get", data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]))
	},
	740: func(a *arguments) {
		winGet("MPI_Get_c", data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]))
	},
	741: func(a *arguments) {
		winGetAccumulate("MPI_Get_accumulate", data{address(a[0]), a[1], a[2], "origin_addr"}, data{address(a[3]), a[4], a[5], "result_addr"}, a[6], a[7], a[8], types.get(a[9]), ops.get(a[10]), wins.get(a[11]))
	},
	742: func(a *arguments) {
		winGetAccumulate("MPI_Get_accumulate_c", data{address(a[0]), a[1], a[2], "origin_addr"}, data{address(a[3]), a[4], a[5], "result_addr"}, a[6], a[7], a[8], types.get(a[9]), ops.get(a[10]), wins.get(a[11]))
	},
	743: func(a *arguments) {
		winPut("MPI_Put", data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]))
	},
	744: func(a *arguments) {
		winPut("MPI_Put_c", data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]))
	},
	745: func(a *arguments) {
		winRaccumulate(data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), ops.get(a[7]), wins.get(a[8]), refTo(a[9], false, "request"))
	},
	746: func(a *arguments) {
		winRaccumulate(data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), ops.get(a[7]), wins.get(a[8]), refTo(a[9], false, "request"))
	},
	747: func(a *arguments) {
		winRget(data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]), refTo(a[8], false, "request"))
	},
	748: func(a *arguments) {
		winRget(data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]), refTo(a[8], false, "request"))
	},
	749: func(a *arguments) {
		winRgetAccumulate(data{address(a[0]), a[1], a[2], "origin_addr"}, data{address(a[3]), a[4], a[5], "result_addr"}, a[6], a[7], a[8], types.get(a[9]), ops.get(a[10]), wins.get(a[11]), refTo(a[12], false, "request"))
	},
	750: func(a *arguments) {
		winRgetAccumulate(data{address(a[0]), a[1], a[2], "origin_addr"}, data{address(a[3]), a[4], a[5], "result_addr"}, a[6], a[7], a[8], types.get(a[9]), ops.get(a[10]), wins.get(a[11]), refTo(a[12], false, "request"))
	},
	751: func(a *arguments) {
		winRput(data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]), refTo(a[8], false, "request"))
	},
	752: func(a *arguments) {
		winRput(data{address(a[0]), a[1], a[2], "origin_addr"}, a[3], a[4], a[5], types.get(a[6]), wins.get(a[7]), refTo(a[8], false, "request"))
	},
	753: func(a *arguments) {
		winAllocate("MPI_Win_allocate", core.Allocated, a[0], a[1], hintsOf(a[2]), commOf(a[3]), refTo(a[4], true, "baseptr"), refTo(a[5], false, "win"))
	},
	754: func(a *arguments) {
		winAllocate("MPI_Win_allocate_c", core.Allocated, a[0], a[1], hintsOf(a[2]), commOf(a[3]), refTo(a[4], true, "baseptr"), refTo(a[5], false, "win"))
	},
	755: func(a *arguments) {
		winAllocate("MPI_Win_allocate_shared", core.Contiguous, a[0], a[1], hintsOf(a[2]), commOf(a[3]), refTo(a[4], true, "baseptr"), refTo(a[5], false, "win"))
	},
	756: func(a *arguments) {
		winAllocate("MPI_Win_allocate_shared_c", core.Contiguous, a[0], a[1], hintsOf(a[2]), commOf(a[3]), refTo(a[4], true, "baseptr"), refTo(a[5], false, "win"))
	},
	757: func(a *arguments) { winAttach(wins.get(a[0]), address(a[1]), a[2]) },
	758: func(a *arguments) { winComplete(wins.get(a[0])) },
	759: func(a *arguments) {
		winCreate(address(a[0]), a[1], a[2], hintsOf(a[3]), commOf(a[4]), refTo(a[5], false, "win"))
	},
	760: func(a *arguments) {
		winCreate(address(a[0]), a[1], a[2], hintsOf(a[3]), commOf(a[4]), refTo(a[5], false, "win"))
	},
	761: func(a *arguments) { winCreateDynamic(hintsOf(a[0]), commOf(a[1]), refTo(a[2], false, "win")) },
	762: func(a *arguments) { winDetach(wins.get(a[0]), address(a[1])) },
	763: func(a *arguments) { winFence(a[0], wins.get(a[1])) },
	764: func(a *arguments) { winFlush("MPI_Win_flush", a[0], wins.get(a[1])) },
	765: func(a *arguments) { winFlushAll("MPI_Win_flush_all", wins.get(a[0])) },
	766: func(a *arguments) { winFlush("MPI_Win_flush_local", a[0], wins.get(a[1])) },
	767: func(a *arguments) { winFlushAll("MPI_Win_flush_local_all", wins.get(a[0])) },
	768: func(a *arguments) { winFree(refTo(a[0], false, "win")) },
	769: func(a *arguments) { winGroup(wins.get(a[0]), refTo(a[1], false, "group")) },
	770: func(a *arguments) { winGetInfo(wins.get(a[0]), refTo(a[1], false, "info_used")) },
	771: func(a *arguments) { (*win).getName(wins.get(a[0]), text(a[1]), refTo(a[2], false, "resultlen")) },
	772: func(a *arguments) { winLock(a[0], a[1], a[2], wins.get(a[3])) },
	773: func(a *arguments) { winLockAll(a[0], wins.get(a[1])) },
	774: func(a *arguments) { winPost(groups.get(a[0]), a[1], wins.get(a[2])) },
	775: func(a *arguments) { winSetInfo(wins.get(a[0]), hintsOf(a[1])) },
	776: func(a *arguments) { (*win).setName(wins.get(a[0]), stringAt(a[1], "win_name")) },
	777: func(a *arguments) {
		winSharedQuery(wins.get(a[0]), a[1], refTo(a[2], true, "size"), refTo(a[3], false, "disp_unit"), refTo(a[4], true, "baseptr"))
	},
	778: func(a *arguments) {
		winSharedQuery(wins.get(a[0]), a[1], refTo(a[2], true, "size"), refTo(a[3], true, "disp_unit"), refTo(a[4], true, "baseptr"))
	},
	779: func(a *arguments) { winStart(groups.get(a[0]), a[1], wins.get(a[2])) },
	780: func(a *arguments) { winSync(wins.get(a[0])) },
	781: func(a *arguments) { winTest(wins.get(a[0]), refTo(a[1], false, "flag")) },
	782: func(a *arguments) { winUnlock(a[0], wins.get(a[1])) },
	783: func(a *arguments) { winUnlockAll(wins.get(a[0])) },
	784: func(a *arguments) { winWait(wins.get(a[0])) },
	785: func(a *arguments) {
		keyvalCreate(wins.noun, address(a[0]), address(a[1]), refTo(a[2], false, "win_keyval"), address(a[3]))
	},
	786: func(a *arguments) { (*win).deleteAttribute(wins.get(a[0]), a[1]) },
	787: func(a *arguments) { keyvalFree(wins.noun, refTo(a[0], false, "win_keyval")) },
	788: func(a *arguments) {
		(*win).getAttribute(wins.get(a[0]), a[1], refTo(a[2], true, "attribute_val"), refTo(a[3], false, "flag"))
	},
	789: func(a *arguments) { (*win).setAttribute(wins.get(a[0]), a[1], address(a[2])) },
	790: func(a *arguments) { (*win).callErrhandler(wins.get(a[0]), a[1]) },
	791: func(a *arguments) { errhandlerCreate(wins.noun, address(a[0]), refTo(a[1], false, "errhandler")) },
	792: func(a *arguments) { (*win).getErrhandler(wins.get(a[0]), refTo(a[1], false, "errhandler")) },
	793: func(a *arguments) { (*win).setErrhandler(wins.get(a[0]), errhandlers.get(a[1])) },
}
