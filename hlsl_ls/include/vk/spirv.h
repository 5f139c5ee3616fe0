// Declarations that stand in for the compiler's <vk/spirv.h>. The numbers are those of the SPIR-V specification.
#pragma once
namespace vk {

/// The invocations that an operation involves.
enum Scope {
    ScopeCrossDevice,
    ScopeDevice,
    ScopeWorkgroup,
    ScopeSubgroup,
    ScopeInvocation,
    ScopeQueueFamily,
    ScopeShaderCallKHR,
    ScopeQueueFamilyKHR = ScopeQueueFamily,
    ScopeMax = (1u << 31) - 1
};

/// The memory that a pointer points into.
enum StorageClass { StorageClassWorkgroup = 4 };

/// The memory operands of a load or a store, to be combined with `|`.
enum MemoryAccessMask {
    MemoryAccessMaskNone,
    MemoryAccessVolatileMask = 1 << 0,
    MemoryAccessAlignedMask = 1 << 1,
    MemoryAccessNontemporalMask = 1 << 2,
    MemoryAccessMakePointerAvailableMask = 1 << 3,
    MemoryAccessMakePointerVisibleMask = 1 << 4,
    MemoryAccessNonPrivatePointerMask = 1 << 5,
    MemoryAccessAliasScopeINTELMaskMask = 1 << 16,
    MemoryAccessNoAliasINTELMaskMask = 1 << 17,
    MemoryAccessMakePointerAvailableKHRMask = MemoryAccessMakePointerAvailableMask,
    MemoryAccessMakePointerVisibleKHRMask = MemoryAccessMakePointerVisibleMask,
    MemoryAccessNonPrivatePointerKHRMask = MemoryAccessNonPrivatePointerMask
};

/// Which operand of `A * B + C` a cooperative matrix is.
enum CooperativeMatrixUse {
    CooperativeMatrixUseMatrixAKHR,
    CooperativeMatrixUseMatrixBKHR,
    CooperativeMatrixUseMatrixAccumulatorKHR,
    CooperativeMatrixUseMax = (1u << 31) - 1
};

/// The order of a cooperative matrix's elements in memory.
enum CooperativeMatrixLayout {
    CooperativeMatrixLayoutRowMajorKHR,
    CooperativeMatrixLayoutColumnMajorKHR,
    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202,
    CooperativeMatrixLayoutColumnBlockedInterleavedARM,
    CooperativeMatrixLayoutMax = (1u << 31) - 1
};

/// Which operands of a multiply-add are signed, and whether it saturates.
enum CooperativeMatrixOperandsMask {
    CooperativeMatrixOperandsMaskNone,
    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1 << 0,
    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 1 << 1,
    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,
    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,
    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4
};

/// A pointer to `groupshared` memory (OpTypePointer).
template <typename T>
using WorkgroupSpirvPointer = SpirvOpaqueType<32, Literal<integral_constant<uint, StorageClassWorkgroup> >, T>;

/// The address of a `groupshared` variable (OpCopyObject).
template <typename T>
[[vk::ext_instruction(83)]] WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T variable);

}
