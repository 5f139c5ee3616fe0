import pytest

from tests.support import check

SAME = '#define SAME(...) _Static_assert(std::is_same<__VA_ARGS__>::value, "")\n'

CASES = {
    "nested structs are judged when they are used": """
struct A { int x; };
template <typename T> struct Unused { struct Inner { vector<T, 2> v; }; Inner make(); using Alias = Inner; };
static Unused<A> unused;
template <typename T> struct Used { struct Inner { vector<T, 2> v; }; }; // error: [invalid-element-type]
static Used<A>::Inner used;
template <typename T> struct Pair { vector<T, 2> v; }; // error: [invalid-element-type]
template <typename T> struct Both { struct Inner { Pair<T> p; }; Inner make(); Pair<T> p; };
static Both<A> both;
template <> struct Unused<int> { struct Inner { vector<A, 2> v; }; }; // error: [invalid-element-type]
""",
    "a nested struct holds the instance around it": """
template <typename T> struct List { struct Cursor { List<T> list; }; T head; };
int f(List<int>::Cursor cursor) { return cursor.list.head; }
template <typename T> struct Loop { struct Inner { Loop<T> loop; }; Inner inner; }; // error: [incomplete-type]
static Loop<int> loop;
""",
    "one overload of a method is specialized": """
template <typename T> struct S { void f(int); void f(float); };
template <> void S<int>::f(float) {}
""",
    "a default from a declaration in the middle": """
template <typename T, typename U> struct S;
template <typename T, typename U = int> struct S { U u; };
template <typename T, typename U> struct S;
SAME(S<float>, S<float, int>);
""",
    "deduction": """
template <typename T> T same(T value) { return value; }
template <typename T, int N> vector<T, N + 1> longer(vector<T, N> v) { return (T)0; }
template <typename T, int N> T first(T values[N]) { return values[0]; }
template <typename T> T element(Buffer<T> buffer) { return buffer[0]; }
Buffer<uint2> buffer;
static half values[3];
SAME(__decltype(same(1)), int);
SAME(__decltype(same<float>(1)), float);
SAME(__decltype(longer(int2(1, 2))), int3);
SAME(__decltype(first(values)), half);
SAME(__decltype(element(buffer)), uint2);
""",
    "the narrowest specialization wins": """
template <typename A, typename B = A> struct Rank { static const int value = 0; };
template <typename A> struct Rank<A, A> { static const int value = 1; };
template <typename A, int N> struct Rank<vector<A, N>, vector<A, N> > { static const int value = 2; };
template <> struct Rank<float2> { static const int value = 3; };
_Static_assert(Rank<int, float>::value == 0 && Rank<int>::value == 1, "");
_Static_assert(Rank<int2>::value == 2 && Rank<float2>::value == 3, "");
""",
    "recursion": """
template <int N> struct Fibonacci { static const int value = Fibonacci<N - 1>::value + Fibonacci<N - 2>::value; };
template <> struct Fibonacci<1> { static const int value = 1; };
template <> struct Fibonacci<0> { static const int value = 0; };
_Static_assert(Fibonacci<40>::value == 102334155, "");
""",
    "endless recursion": """
template <int N> struct Tree { Tree<N + 1> left; Tree<N + 1000> right; }; // error: [template-limit]
static Tree<1> tree;
""",
    "endless calls with growing types": """
template <typename A, typename B> struct Pair { A a; B b; }; // error: [struct-limit]
template <typename T> int grow(T value) { Pair<T, T> pair; return grow(pair); }
export int f() { return grow(1); }
""",
    "endless calls": """
template <int N> int next() { return next<N + 1>(); } // error: [template-limit]
export int f() { return next<0>(); }
""",
    "members wait until they are needed": """
template <int N> struct Counter { Counter<N + 1> next() { Counter<N + 1> c; return c; } int bad() { return N.y; } };
void f() { Counter<0> c; c.next().next(); }
""",
    "an instance is checked": """
template <typename T> int size(T value) { return value.size; } // error: [unknown-member]
struct Sized { int size; };
struct Bare {};
int f(Sized a, Bare b) { return size(a) + size(b); }
""",
    "a pattern is checked for names": """
template <typename T> T f(T value) { return later(value) + vlaue; } // error: [undeclared-identifier]
""",
    "definitions come later": """
template <typename T> T twice(T value);
template <typename T> struct Box { T value; T get(); template <typename U> U as(); };
int f(Box<int> box) { return twice(box.get()) + box.as<uint>(); }
template <typename T> T twice(T value) { return value.nothing; } // error: [invalid-swizzle]
template <typename T> T Box<T>::get() { return value.nothing; } // error: [invalid-swizzle]
template <typename T> template <typename U> U Box<T>::as() { return value.nothing; } // error: [invalid-swizzle]
""",
    "members defined outside": """
template <typename T> struct S { static const int size; struct Inner { T value; int get(); }; };
template <typename T> const int S<T>::size = sizeof(T);
template <typename T> int S<T>::Inner::get() { return value.nothing; } // error: [invalid-swizzle]
_Static_assert(S<float3>::size == 12, "");
int f(S<int>::Inner inner) { return inner.get(); }
""",
    "an explicit specialization replaces the body": """
template <typename T> int size(T value) { return value.size; }
template <> int size(float value) { return 4; }
template <> int size<double>(double value) { return 8; }
template <> int size(int a, int b) { return 0; } // error: [no-matching-declaration]
int f() { return size(1.0f) + size((double)1); }
""",
    "substitution may fail": """
#include <enable_if>
#include <type_traits>
template <typename T> typename hlsl::enable_if<hlsl::is_vector<T>::value, int>::type kind(T) { return 0; }
template <typename T> typename hlsl::enable_if<!hlsl::is_vector<T>::value, float>::type kind(T) { return 0; }
SAME(__decltype(kind(int2(1, 2))), int);
SAME(__decltype(kind(1)), float);
""",
    "aliases and template parameters that are templates": """
template <typename T> using Pair = vector<T, 2>;
template <typename T> T second(Pair<T> pair) { return pair.y; }
SAME(__decltype(second(uint2(1, 2))), uint);
template <template <typename> class Wrap> struct Of { using type = Wrap<int>; };
SAME(Of<Pair>::type, int2);
""",
    "deduction is exact": """
template <typename T> T either(T a, T b) { return a; }
template <uint N> float first(vector<float, N> v) { return v[0]; }
float f(float x) { return either(1.0, 2.0) + either(x, 1.0f); }
float g(float x) { return either(x, 1.0); } // error: [no-matching-overload]
float h(float2 v) { return first(v); } // error: [no-matching-overload]
""",
    "a dependent type needs typename": """
template <typename T> T::Element first(T list); // error: [missing-typename]
template <typename T> typename T::Element last(T list);
template <typename T> struct List { using Element = T; List<T>::Element value; };
""",
    "names from a dependent base": """
template <typename T> struct Base { T get() { return 0; } T get(int n) { return n; } T other() { return 0; } };
template <typename T> struct Derived : Base<T> {
    using Base<T>::get;
    T get(int n) { return get() + this.other(); }
    T wrong() { return other(); } // error: [undeclared-identifier]
};
int f(Derived<int> d) { return d.get(1); }
""",
    "a default argument waits for its use": """
struct Pair { int x, y; };
template <typename T> T pick(T a, T b = 1) { return b; }
struct S { int get(int n = LATER) { return n; } static const int LATER = 1; };
Pair f(Pair p, S s) { pick(s.get()); return pick(p, p); }
""",
    "a template is deduced": """
template <template <typename> class Resource, typename T> T first(Resource<T> resource) { return resource[0]; }
Buffer<uint2> buffer;
SAME(__decltype(first(buffer)), uint2);
""",
    "an explicit specialization is checked unused": """
template <typename T> struct S {};
template <> struct S<int> { float f() { return sin(1, 2); } }; // error: [no-matching-overload]
""",
    "const tells arguments apart": """
template <typename T> struct Bare { using type = T; static const bool was_const = false; };
template <typename T> struct Bare<const T> { using type = T; static const bool was_const = true; };
template <typename T> struct Same { using type = T; };
static const int fixed = 1;
_Static_assert(!Bare<int>::was_const && Bare<const int>::was_const && Bare<__decltype(fixed)>::was_const, "");
_Static_assert(Bare<Same<const int>::type>::was_const && !Bare<Bare<const int>::type>::was_const, "");
""",
    "an element's decltype is a reference": """
template <typename T> struct Reference { static T holder[1]; using type = __decltype(holder[0]); };
template <typename T> struct Void { using type = void; };
template <typename T, typename = void> struct IsReference { static const bool value = true; };
template <typename T> struct IsReference<T, typename Void<T[1]>::type> { static const bool value = false; };
_Static_assert(IsReference<Reference<int>::type>::value && !IsReference<int>::value, "");
""",
    "later functions are found only through the arguments": """
template <typename T> void by_struct(T value) { later(value); }
template <typename T> void by_scalar(T value) { later(value); } // error: [no-matching-overload]
template <typename T> void unseen(T value) { last(value); } // error: [undeclared-identifier]
struct S {};
void later(S s) {}
void last(int n) {}
void f(S s) { by_struct(s); by_scalar(1.0.xx); unseen(1); }
""",
    "a later name does not change a template": """
namespace sizes { static const int count = 1; }
namespace inner {
template <typename T> struct S { static const int count = sizes::count; };
namespace sizes { static const int count = 2; }
}
_Static_assert(inner::S<int>::count == 1, "");
""",
    "overloads on dependent types": """
template <typename T> struct S { void f(typename T::First a) {} void f(typename T::Second a) {} };
template <typename T> struct Two { template <typename U> void f(T a) {} template <typename U> void f(U a) {} };
""",
    "a method's pattern is judged less than a function's": """
template <typename T> struct S { float2 v; float unused() { return v.z; } };
template <typename T> float unused(float2 v) { return v.z; } // error: [invalid-swizzle]
""",
    "wrong arguments": """
template <typename T, int N> struct S {};
static S<int> few; // error: [invalid-template-arguments]
static S<int, 1, 2> many; // error: [invalid-template-arguments]
static S<1, int> swapped; // error: [invalid-template-arguments]
template <typename T> struct Declared;
static Declared<int> undefined; // error: [incomplete-type]
""",
    "a parameter of a wrong type is blamed once": """
template <int A, int B> struct Pair { enum { value = 1 }; };
template <float4 A> struct Pair<A, 0> { enum { value = Pair<A - 1, 1>::value }; }; // error: [invalid-template]
static int used = Pair<3, 0>::value;
""",
    "standard headers": """
#include <type_traits>
#include <vector_utils>
_Static_assert(hlsl::is_arithmetic_vector<half3>::value && !hlsl::is_arithmetic<bool>::value, "");
_Static_assert(hlsl::is_signed<int>::value && !hlsl::is_signed<uint>::value, "");
SAME(__decltype(hlsl::slice<1, 2>(int4(1, 2, 3, 4))), int2);
float3 f(float4 v) { return hlsl::slice<3>(v); }
""",
}


@pytest.mark.parametrize("name", CASES)
def test_verdicts(name):
    check(SAME + CASES[name])


def test_cooperative_matrices():
    source = """
#include <vk/khr/cooperative_matrix.h>
RWStructuredBuffer<float> data;
groupshared float scratch[64];
[numthreads(64, 1, 1)] void main() {
    using A = vk::khr::CooperativeMatrixA<float, vk::ScopeSubgroup, 16, 4>;
    using B = vk::khr::CooperativeMatrixB<float, vk::ScopeSubgroup, 4, 8>;
    using C = vk::khr::CooperativeMatrixAccumulator<float, vk::ScopeSubgroup, 16, 8>;
    A a = A::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(data, 0, 16);
    C c = cooperativeMatrixMultiplyAdd(a, B::Splat(1) * 2.0, C::Splat(0));
    c.Store<vk::CooperativeMatrixLayoutRowMajorKHR>(vk::GetGroupSharedAddress(scratch[0]), 16);
}"""
    check(source, "-T cs_6_6 -spirv")
