// Declarations that stand in for the compiler's <vk/khr/cooperative_matrix.h>, which wraps SPV_KHR_cooperative_matrix.
#pragma once
#include <vk/spirv.h>
namespace vk {
namespace khr {

// A load or a store, with and without memory operands.
#define __HLSL_LS_TRANSFER(head)                                                                                       \
    template <CooperativeMatrixLayout Layout, typename Stored> head;                                                   \
    template <uint MemoryAccess, CooperativeMatrixLayout Layout, typename Stored> head

/// A matrix whose elements are spread over the invocations of `Among`.
template <typename Element, Scope Among, uint Rows, uint Columns, CooperativeMatrixUse Use> struct CooperativeMatrix {
    /// The type in SPIR-V (OpTypeCooperativeMatrixKHR).
    using SpirvMatrixType = SpirvOpaqueType<4456, Element, integral_constant<uint, Among>,
        integral_constant<uint, Rows>, integral_constant<uint, Columns>, integral_constant<uint, Use> >;
    SpirvMatrixType _matrix;
    static const bool hasSignedIntegerComponentType = (Element)-1 < (Element)0;

    /// A matrix with `value` in every element.
    static CooperativeMatrix Splat(Element value);
    /// How many of the elements this invocation holds.
    static uint GetLength();
    /// One of the elements that this invocation holds.
    Element Get(uint index);
    /// Changes one of the elements that this invocation holds.
    void Set(Element value, uint index);

    /// The same matrix with each element converted.
    template <typename Target> CooperativeMatrix<Target, Among, Rows, Columns, Use> cast();
    /// The same matrix with each sign reversed.
    CooperativeMatrix negate();
    CooperativeMatrix operator*(Element factor);
    // These work element by element.
    CooperativeMatrix operator*(CooperativeMatrix right);
    CooperativeMatrix operator/(CooperativeMatrix right);
    CooperativeMatrix operator+(CooperativeMatrix right);
    CooperativeMatrix operator-(CooperativeMatrix right);

    __HLSL_LS_TRANSFER(static CooperativeMatrix Load(StructuredBuffer<Stored> buffer, uint index, uint stride));
    __HLSL_LS_TRANSFER(static CooperativeMatrix Load(RWStructuredBuffer<Stored> buffer, uint index, uint stride));
    __HLSL_LS_TRANSFER(static CooperativeMatrix Load(WorkgroupSpirvPointer<Stored> address, uint stride));
    __HLSL_LS_TRANSFER(
        static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<Stored> buffer, uint index, uint stride));
    __HLSL_LS_TRANSFER(void Store(RWStructuredBuffer<Stored> buffer, uint index, uint stride));
    __HLSL_LS_TRANSFER(void Store(WorkgroupSpirvPointer<Stored> address, uint stride));
    __HLSL_LS_TRANSFER(void CoherentStore(globallycoherent RWStructuredBuffer<Stored> buffer, uint index, uint stride));
};

#undef __HLSL_LS_TRANSFER

/// The left factor of a multiply-add.
template <typename Element, Scope Among, uint Rows, uint Columns>
using CooperativeMatrixA = CooperativeMatrix<Element, Among, Rows, Columns, CooperativeMatrixUseMatrixAKHR>;

/// The right factor of a multiply-add.
template <typename Element, Scope Among, uint Rows, uint Columns>
using CooperativeMatrixB = CooperativeMatrix<Element, Among, Rows, Columns, CooperativeMatrixUseMatrixBKHR>;

/// The addend and the result of a multiply-add.
template <typename Element, Scope Among, uint Rows, uint Columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<Element, Among, Rows, Columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

/// `left * right + addend`.
template <typename T, Scope Among, uint M, uint N, uint K>
CooperativeMatrixAccumulator<T, Among, M, N> cooperativeMatrixMultiplyAdd(CooperativeMatrixA<T, Among, M, K> left,
    CooperativeMatrixB<T, Among, K, N> right, CooperativeMatrixAccumulator<T, Among, M, N> addend);

/// `left * right + addend`, where the sum is clamped to the range of `T`.
template <typename T, Scope Among, uint M, uint N, uint K>
CooperativeMatrixAccumulator<T, Among, M, N> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<T, Among, M, K> left, CooperativeMatrixB<T, Among, K, N> right,
    CooperativeMatrixAccumulator<T, Among, M, N> addend);

}
}
